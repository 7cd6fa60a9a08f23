SECTION "code", ROM0[0]
db /* x */ 1
/* a
b */ db 2
; bytes: 01 02
