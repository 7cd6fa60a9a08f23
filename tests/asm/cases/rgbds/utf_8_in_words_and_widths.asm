SECTION "code", ROM0[0]
dw "é"                 ; bytes: C3 FF A9 FF
db STRFMT("%3s", "é")  ; bytes: 20 C3 A9
