MACRO m
    m \1\1  ; error: 65,536 characters
ENDM
m a
