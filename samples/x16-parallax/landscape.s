; The picture: two-colour tiles of 16x16. Each band's ink is the paper of the band below, so that
; one ridge stands in front of the last.

MAP     = $0000                 ; in VRAM
TILES   = $0800
PALETTE = $1FA00
COLUMNS = 32
FIRST_TILE = 1                  ; ca65 2.19 maps no character to 0

.macro vram_at address
        lda #<(address)
        sta ADDR_L
        lda #>(address)
        sta ADDR_M
        lda #$10 | ^(address)   ; and step by one
        sta ADDR_H
.endmacro

.macro copy from, size
        .local next
        ldx #0
next:   lda from,x
        sta DATA0
        inx
        cpx #<(size)
        bne next
.endmacro

        .segment "ZEROPAGE"
source: .res 2
        .segment "CODE"

.proc draw_landscape
        stz CTRL
        vram_at TILES + 32 * FIRST_TILE
        copy tiles, 256
        copy tiles + 256, tiles_end - tiles - 256
        vram_at PALETTE + 2
        copy colours, colours_end - colours

        vram_at MAP
        lda #<scenery
        sta source
        lda #>scenery
        sta source+1
        ldx #$12                ; paper 1, ink 2
band:   ldy #0
cell:   lda (source),y
        sta DATA0
        stx DATA0
        iny
        cpy #COLUMNS * BAND_HEIGHT / 16
        bne cell
        tya
        clc
        adc source
        sta source
        bcc :+
        inc source+1
:       txa
        clc
        adc #$11
        tax
        cpx #$12 + BANDS * $11
        bne band

        stz L1_CONFIG           ; text in 16 colours, on a map of 32x32
        lda #MAP >> 9
        sta L1_MAPBASE
        lda #TILES >> 9 | %11   ; 16x16
        sta L1_TILEBASE
        rts
.endproc

        .segment "RODATA"

colours:                        ; the sky, and then each band's ink, darker as it comes nearer
        .word $6AE, $EEF, $9AC, $68A, $476, $253, $021
colours_end:

tiles:  .res 32, $00
        .res 32, $FF
        .repeat 16, row         ; slopes
        .dbyt (2 << row) - 1
        .endrepeat
        .repeat 16, row
        .dbyt $FFFF << (15 - row) & $FFFF
        .endrepeat
        .repeat 16, row         ; shoulders
        .dbyt $FFFF >> ((15 - row) * (15 - row) * (15 - row) / 280)
        .endrepeat
        .repeat 16, row
        .dbyt $FFFF << ((15 - row) * (15 - row) * (15 - row) / 280) & $FFFF
        .endrepeat
        .repeat 16, row         ; a fir's tip
        .dbyt ((4 << (row / 2 * 2)) - 1) << (7 - row / 2)
        .endrepeat
        .repeat 16, row         ; grass
        .dbyt $1084 * (row > 3) | $4221 * (row > 8) | $2948 * (row > 12)
        .endrepeat
        .repeat 16, row         ; a fence
        .dbyt $03C0 | $FFFF * (row .mod 8 > 4)
        .endrepeat
tiles_end:

        .repeat 9, index        ; each of these stands for the tile in that place above
        .charmap .strat(" #/%()^,+", index), FIRST_TILE + index
        .endrepeat

scenery:
        .byte "                                "
        .byte "                     ()         "
        .byte "     ()            (####)       "
        .byte "  ()(##)()     () (######)()    "
        .byte "(##########)()(##############)()"

        .byte "         /%                     "
        .byte "        /##%          /%        "
        .byte "  /%   /####%/%      /##%  /%   "
        .byte " /##% /########% /% /####%/##%  "
        .byte "/##############################%"

        .byte "                                "
        .byte "                                "
        .byte "    (###)                (##)   "
        .byte " (#########)    (###)  (######) "
        .byte "################################"

        .byte "                                "
        .byte "                                "
        .byte "  ^ ^^      ^       ^^^ ^    ^  "
        .byte "^^#^##^^  ^^#^ ^  ^^###^#^ ^^#^^"
        .byte "################################"

        .byte "      ^                         "
        .byte "     /#%              ^         "
        .byte "     /#%   ^         /#%   (#)  "
        .byte "    /###% /#%  ()   /###% (###) "
        .byte "################################"

        .byte "                                "
        .byte "                                "
        .byte "    +++++++++          (##)     "
        .byte ",, ,+++++++++,,  ,(), (####), ,,"
        .byte "################################"
