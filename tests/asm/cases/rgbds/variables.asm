SECTION "code", ROM0[0]
DEF x = 1
DEF x += 2
DEF k EQU x
REDEF k EQU 9
db x, k  ; bytes: 03 09
