    opt h-
    org $2000
    .proc p
n = 1
        .local l
n = 2
            .proc q
                dta n  ; bytes: 01
            .endp
        .endl
    .endp
