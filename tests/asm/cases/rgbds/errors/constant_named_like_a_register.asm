SECTION "code", ROM0[0]
DEF c EQU 5  ; error: 'c' is a register
