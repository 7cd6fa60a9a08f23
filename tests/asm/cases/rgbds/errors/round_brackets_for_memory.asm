SECTION "code", ROM0[0]
ld a, (hl)  ; error: 'hl' is a register
