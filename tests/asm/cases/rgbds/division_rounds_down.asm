SECTION "code", ROM0[0]
db -7 / 2, -7 % 2, -8 >> 1, -1 >>> 28  ; bytes: FC 01 FC 0F
