    opt h-
    org $2000
    .macro m
        .if :1 = 0
            .exitm
        .endif
        dta :1
        m :1-1
    .endm
    m 2  ; bytes: 02 01
