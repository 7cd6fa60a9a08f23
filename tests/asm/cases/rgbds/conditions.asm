SECTION "code", ROM0[0]
jr c, @            ; bytes: 38 FE
ret !z             ; bytes: C0
call nc, 0 :: nop  ; bytes: D4 00 00 00
