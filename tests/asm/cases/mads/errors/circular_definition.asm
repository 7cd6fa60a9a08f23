    opt h-
    org $2000
    p = q  ; error: cannot be worked out
    q = p
    dta p
