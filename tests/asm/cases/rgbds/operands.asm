SECTION "code", ROM0[0]
ld b, c         ; bytes: 41
ld d, [hl]      ; bytes: 56
ld e, 5         ; bytes: 1E 05
ld sp, $1234    ; bytes: 31 34 12
ld [$C000], sp  ; bytes: 08 00 C0
ld hl, sp - 2   ; bytes: F8 FE
push af         ; bytes: F5
