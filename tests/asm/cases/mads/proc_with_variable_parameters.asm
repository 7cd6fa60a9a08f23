    opt h-
    org $2000
    .proc p(.byte v) .var
        .var v .byte
        rts
    .endp
    p #3
; bytes: 60 00  A9 03 8D 01 20  20 00 20
