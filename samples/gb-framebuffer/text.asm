; Text in any shade on the paper, a whole row at a time.

MACRO row ; shade, text
    db (\1) ^ PAPER, \2
    ds COLUMNS - STRLEN(\2), ' '
ENDM

PUSHS "Text variables", HRAM
hInkFlips: db ; the bit planes in which the ink differs from the paper
POPS

; Draw the row at HL into the tiles at DE, and leave both at the next row. Keeps B.
PrintRow:
    ld a, [hl+]
    ldh [hInkFlips], a
    ld c, COLUMNS
.nextCharacter
    ld a, [hl+]
    push bc
    push hl
    call PrintCharacter
    pop hl
    pop bc
    dec c
    jr nz, .nextCharacter
    ret

; Draw the character in A into the tile at DE.
PrintCharacter:
    ld l, a
    ld h, 0
    REPT 3
        add hl, hl
    ENDR
    ld bc, Font - ' ' * 8
    add hl, bc
.nextPixels
    loadShade bc, PAPER
    FOR PLANE, 2
        REDEF bits EQUS STRSLICE("bc", PLANE, PLANE + 1)
        ldh a, [hInkFlips]
        bit PLANE, a
        jr z, :+
        ld a, [hl]
        xor bits
        ld bits, a
:
    ENDR
    ; Two bytes need no fresh gap. Even the very end of a blank has 80 clocks of mode 2 after it.
    di
.locked
    ldh a, [rSTAT]
    and %10
    jr nz, .locked
    ld a, b
    ld [de], a
    inc e
    ld a, c
    ld [de], a
    ei
    inc de
    inc hl
    ld a, e
    and TILE_SIZE - 1
    jr nz, .nextPixels
    ret

Font:
    INCLUDE "font.asm"
