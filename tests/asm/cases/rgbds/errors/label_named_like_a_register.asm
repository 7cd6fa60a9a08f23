SECTION "code", ROM0[0]
b: nop  ; error: 'b' is a register
