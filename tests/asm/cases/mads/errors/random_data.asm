    opt h-
    org $2000
    dta rnd(0,9,4)  ; error: rnd is not supported
