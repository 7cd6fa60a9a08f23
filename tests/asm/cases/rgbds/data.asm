SECTION "code", ROM0[0]
db -1, 'A'   ; bytes: FF 41
dw $1234, @  ; bytes: 34 12 04 00
dl 1         ; bytes: 01 00 00 00
ds 3, 7, 8   ; bytes: 07 08 07
