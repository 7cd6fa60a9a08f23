; rgbasm: -Wall -Q8 --pad-value=0x42
SECTION "a", ROM0[0]
dw 1.5  ; bytes: 80 01
ds 1    ; bytes: 42
