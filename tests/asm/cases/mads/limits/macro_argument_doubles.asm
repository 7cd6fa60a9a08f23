    opt h-
    org $2000
    .macro m
        m :1:1  ; error: may expand to at most
    .endm
    m a
