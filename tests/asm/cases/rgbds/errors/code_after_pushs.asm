SECTION "a", ROM0[0]
    PUSHS
    nop  ; error: need a SECTION after PUSHS
    POPS
