SECTION "code", ROM0[0]
OPT p10
ds 1  ; bytes: 0A
PUSHO p$FF
ds 1  ; bytes: FF
POPO
db    ; bytes: 0A
