n = 1
.scope
    n = 2
    .byte n, ::n  ; bytes: 02 01
.endscope
