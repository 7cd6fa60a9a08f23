; Clear and Scroll with no idling in the gap, and as much work in each as is sure to fit.

Clear:
    ld hl, FRAMEBUFFER
    ld b, ROWS * COLUMNS / 2
    call Fill
    ld b, ROWS * COLUMNS / 2
    ; and on into Fill

; B tiles from HL, one on each line.
Fill:
    loadShade de, PAPER
ClsLp:
    waitScan 0
    REPT 8
        ld a, d
        ld [hl+], a
        ld a, e
        ld [hl+], a
    ENDR
    ei
    dec b
    jr nz, ClsLp
    ret

; Half a tile on each line.
Scroll:
    ld de, FRAMEBUFFER
    ld hl, FRAMEBUFFER + ROW_SIZE
    ld b, ROWS - 1
.nextRow
    ld c, 2 * COLUMNS
Scroll10:
    waitScan 0
    REPT 7
        ld a, [hl+]
        ld [de], a
        inc e
    ENDR
    ld a, [hl+]
    ld [de], a
    ei
    inc de
    dec c
    jr nz, Scroll10
    dec b
    jr nz, Scroll.nextRow

    ld hl, LAST_ROW
    ld b, COLUMNS
    jr Fill
