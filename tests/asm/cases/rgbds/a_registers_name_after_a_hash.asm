SECTION "code", ROM0[0]
nop        ; bytes: 00
#b: jp #b  ; bytes: C3 01 00
