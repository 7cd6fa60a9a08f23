.macro m
    m  ; error: nested more than 256
.endmacro
m
