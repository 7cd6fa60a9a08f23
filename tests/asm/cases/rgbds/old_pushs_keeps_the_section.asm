; differs: in RGBDS 1.0, PUSHS leaves no section open
ONE EQU 1
SECTION "a", ROM0[0]
    db ONE      ; bytes: 01
    PUSHS
    db 2        ; bytes: 02
SECTION "b", WRAM0
    ds 1
    POPS
    db 3, @     ; bytes: 03 03
