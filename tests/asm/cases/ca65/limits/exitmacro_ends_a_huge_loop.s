.macro m
    .repeat 1 << 30
        nop
        .exitmacro
    .endrep
.endmacro
m  ; bytes: EA
