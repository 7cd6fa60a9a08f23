SECTION "code", ROM0[0]
IF 1
ELSE nop  ; error: alone on its line
ENDC
