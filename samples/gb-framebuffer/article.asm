; Clear and Scroll at the article's pace: four bytes of VRAM on each line, unless N says more.

DEF BURST EQU 2 * (N + 1)

; `inc l` is quicker, but it will do only if no burst crosses a page.
MACRO nextByte
    IF 64 % BURST
        inc hl
    ELSE
        inc l
    ENDC
ENDM

; The last burst may run over, into tiles that are not shown.
MACRO loadBursts ; bytes
    ld bc, ((\1) + BURST - 1) / BURST
ENDM

Clear:
    ld hl, FRAMEBUFFER
    loadBursts ROWS * ROW_SIZE
Fill:
    loadShade de, PAPER
ClsLp:
    waitScan M
    FOR BYTE, 1, BURST + 1
        IF BYTE % 2
            ld [hl], d
        ELSE
            ld [hl], e
        ENDC
        IF BYTE < BURST
            nextByte
        ENDC
    ENDR
    ei
    inc hl
    dec bc
    ld a, c
    or b
    jp nz, ClsLp
    ret

; B counts the times that C runs out.
DEF COPIES EQU (ROWS - 1) * ROW_SIZE / 2

Scroll:
    ld de, FRAMEBUFFER
    ld hl, FRAMEBUFFER + ROW_SIZE
    ld bc, (HIGH(COPIES - 1) + 1) << 8 | LOW(COPIES)
Scroll10:
    waitScan M
    ld a, [hl+]
    ld [de], a
    inc e
    ld a, [hl+]
    ld [de], a
    ei
    inc de
    dec c
    jr nz, Scroll10
    dec b
    jr nz, Scroll10

    ld hl, LAST_ROW
    loadBursts ROW_SIZE
    jp Fill
