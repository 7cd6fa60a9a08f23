SECTION "a", ROM0[0]
    db FROM_IT
INCLUDE hardware.inc  ; error: hardware.inc
    db ALSO_FROM_IT
