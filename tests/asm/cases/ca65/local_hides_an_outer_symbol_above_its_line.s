n = 5
.macro m
    .byte <n
    .local n
    n = 7
.endmacro
m  ; bytes: 07
