; rgblink: -x -w
SECTION "a", ROM0[0]
dw W  ; bytes: 00 C0
SECTION "w", WRAMX
W: db
