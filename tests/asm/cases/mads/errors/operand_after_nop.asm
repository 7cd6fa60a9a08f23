    opt h-
    org $2000
    nop 1  ; error: nop takes no operand
