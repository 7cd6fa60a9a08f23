.macro m n
    m .concat(n, n)  ; error: 65,535 bytes
.endmacro
m "x"
