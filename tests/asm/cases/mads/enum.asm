    opt h-
    org $2000
    .enum e
        a, b = 5
        c
    .ende
    dta e.a, e.c  ; bytes: 00 06
