SECTION "code", ROM0[0]
db %1010_0101, &17, 0x1f, 0b11, 0o7, 1_0  ; bytes: A5 0F 1F 03 07 0A
