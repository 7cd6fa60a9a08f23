SECTION "code", ROM0[0]
DEF n = 26
DEF v{d:n} EQU 1
db v26, "{n}{03d:n}{x:n}"  ; bytes: 01 24 31 41 30 32 36 31 61
