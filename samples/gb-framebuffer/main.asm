; A 160x144 framebuffer on a Game Boy. It is cleared, filled with text and scrolled, all with the
; screen on.

DEF rIF   EQU $FF0F
DEF rLCDC EQU $FF40
DEF rSTAT EQU $FF41
DEF rLY   EQU $FF44
DEF rLYC  EQU $FF45
DEF rBGP  EQU $FF47
DEF rIE   EQU $FFFF

DEF LCD_ON        EQU %10000001 ; with the background, and tiles 0-127 at $9000
DEF LOW_TILES     EQU %00010000 ; tiles 0-127 at $8000 instead
DEF STAT_ON_LYC   EQU %01000000
DEF VBLANK_AND_STAT EQU %00000011

DEF COLUMNS   EQU 20
DEF ROWS      EQU 18
DEF TILE_SIZE EQU 16
DEF ROW_SIZE  EQU COLUMNS * TILE_SIZE
DEF TILE_MAP  EQU $9800
DEF MAP_WIDTH EQU 32

; Every place on the screen has a tile of its own, in reading order.
DEF FRAMEBUFFER EQU $8000
DEF LAST_ROW    EQU FRAMEBUFFER + (ROWS - 1) * ROW_SIZE

; A map entry has only 256 values for these 360 tiles, so 0-103 are used twice, and LCDC changes
; what they mean on the way down. Rows 7 to 11 use 128-255 alone, which mean the same either way.
DEF SPLIT_LINE EQU 9 * 8

DEF PAPER EQU 1 ; a shade, from 0 for white to 3 for black

; Both bit planes of a row of pixels in one shade: the first in the high byte.
MACRO loadShade ; register pair, shade
    ld \1, ((\2) & 1) * $FF00 + ((\2) >> 1) * $FF
ENDM

SECTION "VBlank vector", ROM0[$40]
    jp UpperTiles

SECTION "STAT vector", ROM0[$48]
    jp LowerTiles

SECTION "Header", ROM0[$100]
    jp Start
    ds $134 - @, 0
    db "FRAMEBUFFER"
    ds $150 - @, 0

SECTION "Main", ROM0

Start:
    ld sp, $E000
    call SetUpScreen
    call Clear
    ld hl, Page
    ld de, FRAMEBUFFER
    ld b, ROWS
.nextRow
    call PrintRow
    dec b
    jr nz, .nextRow
    call Scroll
    ld hl, Page.lastRow
    ld de, LAST_ROW
    call PrintRow
Idle:
    halt
    jr Idle

UpperTiles:
    push af
    ld a, LCD_ON | LOW_TILES
    ldh [rLCDC], a
    pop af
    reti

LowerTiles:
    push af
    ld a, LCD_ON
    ldh [rLCDC], a
    pop af
    reti

SetUpScreen:
    ; Switching the LCD off anywhere but in the vertical blank can harm it.
    ldh a, [rLY]
    cp ROWS * 8
    jr nz, SetUpScreen
    xor a
    ldh [rLCDC], a

    ld hl, TILE_MAP
    ld c, a
.mapEntry
    ld a, l
    and MAP_WIDTH - 1
    cp COLUMNS
    jr nc, .offScreen
    ld [hl], c
    inc c
.offScreen
    inc hl
    ld a, h
    cp HIGH(TILE_MAP + MAP_WIDTH * MAP_WIDTH)
    jr nz, .mapEntry

    ld a, %11_10_01_00
    ldh [rBGP], a
    ld a, SPLIT_LINE
    ldh [rLYC], a
    ld a, STAT_ON_LYC
    ldh [rSTAT], a
    ld a, VBLANK_AND_STAT
    ldh [rIE], a
    ld a, LCD_ON | LOW_TILES
    ldh [rLCDC], a
    xor a
    ldh [rIF], a
    reti

INCLUDE "scan.asm"
IF FAST
    INCLUDE "fast.asm"
ELSE
    INCLUDE "article.asm"
ENDC
INCLUDE "text.asm"

Page:
    row 3, "SCROLLED AWAY"
    row 3, ""
    row 3, "  GAME BOY PIXMAP"
    row 0, "  ==============="
    row 3, ""
    row 3, " 160 X 144 PIXELS"
    row 3, " IN 360 TILES, WITH"
    row 3, " LCDC SWITCHED AT"
    row 3, " LINE {d:SPLIT_LINE}."
    row 3, ""
    row 2, " ABCDEFGHIJKLMNOPQR"
    row 2, " STUVWXYZ0123456789"
    row 3, ""
    row 0, " M={M} N={N} FAST={FAST}"
    row 3, ""
    row 3, " CLEARED, PRINTED"
    row 3, " AND SCROLLED WITH"
    row 3, " THE SCREEN ON."
.lastRow
    row 0, "> READY"
