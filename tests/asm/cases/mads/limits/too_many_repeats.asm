    opt h-
    org $2000
    :1000000 nop  ; error: at most 500,000 times
