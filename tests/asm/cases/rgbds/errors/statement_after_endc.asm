SECTION "code", ROM0[0]
IF 1
ENDC nop  ; error: alone on its line
