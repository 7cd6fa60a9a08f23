    opt h-
    org $2000
    nop                             ; bytes: EA
n = -10
    dta l(n/3),l(n%3),n<0,l(-10/3)  ; bytes: 52 00 01 FD
    .if n+10
        nop                         ; bytes: EA
    .endif
