SECTION "code", ROM0[0]
DEF x EQUS "x"
x  ; error: 64 deep
