SECTION "code", ROM0[0]
REPT 1
ENDR nop  ; error: alone on its line
