SECTION "a", ROM0
nop
PUSHS "w", WRAM0
Byte: db   ; label: 00:C000 Byte
POPS
Back: nop  ; label: 00:0001 Back
