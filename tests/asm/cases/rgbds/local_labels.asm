SECTION "code", ROM0[0]
One:
.x jr .x          ; bytes: 18 FE
Two: nop          ; bytes: 00
.x: dw .x, One.x  ; bytes: 03 00 00 00
