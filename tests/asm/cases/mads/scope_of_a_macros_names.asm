    opt h-
    org $2000
    nop        ; bytes: EA
n = 1
    .macro m
        dta n
    .endm
    .proc p
n = 2
        m      ; bytes: 02
        .local l
            m  ; bytes: 01
        .endl
    .endp
