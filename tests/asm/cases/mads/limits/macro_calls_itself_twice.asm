m .macro
        m  ; error: 256 deep
        m
    .endm
    m
