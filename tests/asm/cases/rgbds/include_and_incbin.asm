SECTION "code", ROM0[0]
INCBIN "four.bin", 1, 2  ; bytes: 02 03
INCLUDE "one.inc"        ; bytes: 76
INCBIN "four.bin", 3     ; bytes: 04
