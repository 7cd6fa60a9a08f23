    opt h-
    org $2000
    .zpvar a b .word
    .zpvar c .byte = $90
    dta a, b, c  ; bytes: 80 82 90
