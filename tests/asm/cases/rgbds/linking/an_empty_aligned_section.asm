SECTION "a", ROM0[0]
db E1  ; bytes: 00
SECTION "e", ROM0, ALIGN[3, 1]
E1:
