SECTION "code", ROM0[0]
bit 7, h     ; bytes: CB 7C
res N, [hl]  ; bytes: CB 8E
rst $38      ; bytes: FF
DEF N EQU 1
