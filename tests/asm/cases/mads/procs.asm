    opt h-
    org $2000
    x = 1
    .proc p
x = 2
        dta x, :x    ; bytes: 02 01
    .endp
    dta p.x, .len p  ; bytes: 02 02
    p                ; bytes: 20 00 20
