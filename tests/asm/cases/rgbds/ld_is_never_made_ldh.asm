SECTION "code", ROM0[0]
ld a, [$FF44]   ; bytes: FA 44 FF
ld [$FF80], a   ; bytes: EA 80 FF
ld a, [Later]   ; bytes: FA 01 FF
ldh a, [$FF44]  ; bytes: F0 44
DEF Later EQU $FF01
