SECTION "code", ROM0[0]
MACRO m
    db \2  ; error: no argument 2
ENDM
m 1
