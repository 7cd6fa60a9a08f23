SECTION "code", ROM0[0]
IF 1  ; error: no ENDC
    nop
