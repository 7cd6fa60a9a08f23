    opt h-
    org $2000
    .macro m
        m  ; error: nested more than 256
    .endm
    m
