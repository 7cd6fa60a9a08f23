    opt h-
    org $2000
    .fl -0.5          ; bytes: BF 50 00 00 00 00
    dta sin(0,100,4)  ; bytes: 00 64 00 9C
