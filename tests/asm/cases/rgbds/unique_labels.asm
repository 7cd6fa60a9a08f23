SECTION "code", ROM0[0]
MACRO m
    .x\@ dw .x\@
ENDM
Top: m  ; bytes: 00 00
m       ; bytes: 02 00
