    opt h-
    org $2000
    .proc p(.word xa) .reg
        rts  ; bytes: 60
    .endp
    p #$102  ; bytes: A2 01 A9 02 20 00 20
