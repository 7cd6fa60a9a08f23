    opt h-
    org $2000
    .macro m
    .endm
    m ,1  ; error: an empty argument
