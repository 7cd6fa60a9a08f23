SECTION "code", ROM0[0]
RSSET 2
DEF p RB 3
DEF q RW
DEF r RL 2
db p, q, r, _RS  ; bytes: 02 05 07 0F
