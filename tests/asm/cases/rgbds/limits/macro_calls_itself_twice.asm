MACRO m
    m  ; error: 256 deep
    m
ENDM
m
