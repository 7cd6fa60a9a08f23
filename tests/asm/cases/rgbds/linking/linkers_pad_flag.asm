; rgblink: -x -p 7
SECTION "a", ROM0[0]
nop
SECTION "b", ROM0[2]
nop
; bytes: 00 07 00
