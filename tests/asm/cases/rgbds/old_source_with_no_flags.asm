; differs: RGBDS 1.0 has dropped this syntax.
LY EQU $FF44
SECTION "code", ROM0
ld a, [$C000]  ; bytes: FA 00 C0
ld a, [LY]     ; bytes: FA 44 FF ; warning: became ldh. For the old bytes, put rgbasm = "-l -H" in kit.toml
ld [LY], a     ; bytes: EA 44 FF
halt           ; bytes: 76 ; warning: a nop was put after halt
db SIN(0.0)    ; bytes: 00 ; warning: a full turn was 65536.0
