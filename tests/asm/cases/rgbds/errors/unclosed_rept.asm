SECTION "code", ROM0[0]
REPT 2  ; error: no ENDR
    nop
