    opt h-
    org $2000
    .proc p
        .var v .byte
        sne
    .endp  ; error: a skip must be followed
