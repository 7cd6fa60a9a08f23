.macro m n
    m {n n}  ; error: 20,000 tokens
.endmacro
m 1
