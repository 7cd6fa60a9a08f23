SECTION "code", ROM0[0]
MACRO m  ; error: no ENDM
    nop
