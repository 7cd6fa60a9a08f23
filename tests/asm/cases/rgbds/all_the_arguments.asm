SECTION "code", ROM0[0]
MACRO m
    SHIFT
    db \#
ENDM
m 1, 2, 3  ; bytes: 02 03
