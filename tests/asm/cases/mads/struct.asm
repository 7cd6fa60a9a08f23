    opt h-
    org $2000
    .struct s
        a .byte
        b .word
    .ends
v dta s [1] (1,2)          ; bytes: 01 02 00 01 02 00
    dta .len s, l(v[1].b)  ; bytes: 03 04
