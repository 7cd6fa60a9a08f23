\ Screen modes and colours, as far as they are the same on every model.

\                       mode 0    1    2    3    4    5    6    7
.last_columns       EQUB  79,  39,  19,  79,  39,  19,  39,  39
.last_rows          EQUB  31,  31,  31,  24,  31,  31,  24,  24
.last_colours       EQUB   1,   3,  15,   1,   1,   3,   1,   0
.character_sizes    EQUB   8,  16,  32,   8,   8,  16,   8,   1
.base_pages         EQUB &30, &30, &30, &40, &58, &58, &60, &7C
.row_sizes_low      EQUB &80, &80, &80, &80, &40, &40, &40, &28
.row_sizes_high     EQUB   2,   2,   2,   2,   1,   1,   1,   0
.memory_maps        EQUB   0,   0,   0,   1,   2,   2,   3,   4
.last_pixels        EQUB   7,   3,   1,   0,   7,   3,   0,   0

.set_mode
{
    JSR choose_mode : STA mode : TAX
    LDA #0 : STA vdu_status
    LDA last_colours, X : STA last_colour
    LDA memory_maps, X : STA memory_map
    LDA last_pixels, X : STA last_pixel
    LDA character_sizes, X : STA bytes_per_character
    LDA row_sizes_low, X : STA bytes_per_row
    LDA row_sizes_high, X : STA bytes_per_row + 1
    LDA base_pages, X : STA screen_base_page
    LDA #&80 : SEC : SBC screen_base_page : STA screen_pages
    JSR program_mode
    JSR default_colours
    JSR default_window
    JMP clear_screen
}

.set_text_colour
{
    LDA last_colour : BEQ done
    LDA queue_end - 1 : AND last_colour : CLC : ADC last_colour : TAX
    LDA solid_bytes - 1, X
    BIT queue_end - 1 : BMI paper
    STA foreground
.done
    RTS
.paper
    STA background
    RTS
}

\ A solid byte and a default physical colour for each logical one, in 2, 4 and 16-colour modes.
\ Both are indexed by the colour + the mode's last colour - 1.
.solid_bytes
    EQUB &00, &FF
    EQUB &00, &0F, &F0, &FF : SKIP 8
    EQUB &00, &03, &0C, &0F, &30, &33, &3C, &3F, &C0, &C3, &CC, &CF, &F0, &F3, &FC, &FF
.default_palettes
    EQUB 0, 7
    EQUB 0, 1, 3, 7 : SKIP 8
    EQUB 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15

.default_colours
{
    LDA #' ' : STA background
    LDA #0 : STA foreground
    LDX last_colour : BEQ done
    STA background
    TXA : AND #7 : CLC : ADC last_colour : TAY
    LDA solid_bytes - 1, Y : STA foreground
    JSR default_graphics_colours
.colour
    TXA : CLC : ADC last_colour : TAY
    LDA default_palettes - 1, Y : JSR set_palette
    DEX : BPL colour
.done
    RTS
}

.define_colour
    LDX queue_end - 5 : LDA queue_end - 4

\ Sets logical colour X to physical colour A.
.set_palette
{
    PHP : SEI
    AND #&0F : PHA
    TXA : AND last_colour : TAX
    PLA : STA palette, X
    JSR program_palette
    PLP
    RTS
}
