; differs: rgblink needs -w.
SECTION "a", ROM0[0]
dw SIZEOF(WRAM0)  ; bytes: 00 20
SECTION "w", WRAM0
ds $1001
