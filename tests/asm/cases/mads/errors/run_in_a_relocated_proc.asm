    opt h-
    org $2000
    opt h+
    .proc p,$600
        nop
        run p  ; error: not supported in a block that has its own
    .endp
