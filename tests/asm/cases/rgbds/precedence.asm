SECTION "code", ROM0[0]
db 2+3*4, 1<<2+1, 1 + 2 & 4, -2**2, 1 || 0 && 0  ; bytes: 0E 05 01 FC 01
