SECTION "a", ROM0[0]
    db FROM_IT
INCLUDE hardware.inc  ; error: expected a string
    db ALSO_FROM_IT
