    opt h-
    org $2000
    mva #1,$80  ; error: MVA takes 2 operands
