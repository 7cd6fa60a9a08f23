SECTION "code", ROM0[0]
MACRO m
    m  ; error: 256 deep
ENDM
m
