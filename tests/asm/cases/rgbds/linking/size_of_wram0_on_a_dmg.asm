; rgblink: -xd
SECTION "a", ROM0[0]
dw SIZEOF(WRAM0)  ; bytes: 00 20
