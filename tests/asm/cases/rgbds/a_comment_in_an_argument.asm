SECTION "code", ROM0[0]
MACRO m
    db "\1"
ENDM
m/**/1/* x */+2  ; bytes: 31 2B 32
