    opt h-
    org $2000
    nop
a nop
A nop  ; error: 'A' is already defined
