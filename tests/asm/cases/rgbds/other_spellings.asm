SECTION "code", ROM0[0]
ld a, [hli]      ; bytes: 2A
ldd [hl], a      ; bytes: 32
ld a, [$FF00+c]  ; bytes: F2
CP 3             ; bytes: FE 03
cp a, 3          ; bytes: FE 03
ld a, HIGH(de)   ; bytes: 7A
stop             ; bytes: 10 00
