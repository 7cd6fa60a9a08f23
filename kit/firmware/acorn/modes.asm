\ Screen modes, colours, and the writes to the CRTC and the Video ULA.

\                       mode 0    1    2    3    4    5    6    7
.last_columns       EQUB  79,  39,  19,  79,  39,  19,  39,  39
.last_rows          EQUB  31,  31,  31,  24,  31,  31,  24,  24
.last_colours       EQUB   1,   3,  15,   1,   1,   3,   1,   0
.character_sizes    EQUB   8,  16,  32,   8,   8,  16,   8,   1
.base_pages         EQUB &30, &30, &30, &40, &58, &58, &60, &7C
.row_sizes_low      EQUB &80, &80, &80, &80, &40, &40, &40, &28
.row_sizes_high     EQUB   2,   2,   2,   2,   1,   1,   1,   0
.ula_controls       EQUB &9C, &D8, &F4, &9C, &88, &C4, &88, &4B
.size_latches       EQUB   2,   2,   2,   0,   3,   3,   1,   2
.memory_maps        EQUB   0,   0,   0,   1,   2,   2,   3,   4
.last_pixels        EQUB   7,   3,   1,   0,   7,   3,   0,   0
.crtc_offsets       EQUB   0,   0,   0,  12,  24,  24,  36,  48

\ R0 to R11. `adjust_crtc` adds one to R7.
.crtc_settings
    EQUB 127, 80, 98, &28, 38, 0, 32, 34, &01,  7, &67,  8
    EQUB 127, 80, 98, &28, 30, 2, 25, 27, &01,  9, &67,  9
    EQUB  63, 40, 49, &24, 38, 0, 32, 34, &01,  7, &67,  8
    EQUB  63, 40, 49, &24, 30, 2, 25, 27, &01,  9, &67,  9
    EQUB  63, 40, 51, &24, 30, 2, 25, 27, &93, 18, &72, 19

.set_mode
{
    AND #7 : STA mode : TAX
    LDA #0 : STA vdu_status
    LDA last_colours, X : STA last_colour
    LDA memory_maps, X : STA memory_map
    LDA last_pixels, X : STA last_pixel
    LDA character_sizes, X : STA bytes_per_character
    LDA row_sizes_low, X : STA bytes_per_row
    LDA row_sizes_high, X : STA bytes_per_row + 1
    LDA base_pages, X : STA screen_base_page
    LDA #&80 : SEC : SBC screen_base_page : STA screen_pages
    LDA size_latches, X : AND #1 : ASL A : ASL A : ASL A : ORA #LATCH_SIZE_LOW : STA PORT_B
    LDA size_latches, X : AND #2 : ASL A : ASL A : ORA #LATCH_SIZE_HIGH : STA PORT_B
    LDA ula_controls, X : JSR set_ula_control
    LDA crtc_offsets, X : CLC : ADC #11 : TAX
    LDY #11
.register
    LDA crtc_settings, X : JSR adjust_crtc
    DEX : DEY : BPL register
    JSR default_colours
    JSR default_window
    JMP clear_screen
}

\ Writes A to register Y, allowing for *TV, and notes the cursor's shape.
.adjust_crtc
{
    CPY #7 : BNE not_vsync
    ADC tv_shift                    \ and the carry
.not_vsync
    CPY #8 : BNE not_interlace
    CMP #&80 : BCS not_interlace    \ teletext needs its interlace
    EOR tv_interlace
.not_interlace
    CPY #10 : BNE write_crtc
    STA cursor_shape
}
.write_crtc
    STY CRTC_ADDRESS : STA CRTC_DATA
    RTS

.set_screen_start
    STX screen_start : STA screen_start + 1
    LDY #12

\ Writes the memory address in A (high) and X (low) to registers Y and Y + 1.
.write_crtc_address
{
    STX scratch
    LDX last_colour : BEQ teletext
    LSR A : ROR scratch : LSR A : ROR scratch : LSR A : ROR scratch
    JMP write
.teletext
    SEC : SBC #&74 : EOR #&20
.write
    JSR write_crtc
    LDA scratch : INY
    JMP write_crtc
}

.set_ula_control
    STA ula_control_copy : STA ULA_CONTROL
    PHA : LDA flash_space : STA flash_countdown : PLA
    RTS

.set_ula_palette
    EOR #7 : STA ula_palette_copy : STA ULA_PALETTE
    RTS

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

\ A byte of each colour, and each colour's default look: in two-colour modes, four and sixteen.
\ Both are indexed by the colour + the mode's last colour - 1.
.solid_bytes
    EQUB &00, &FF
    EQUB &00, &0F, &F0, &FF : SKIP 8
    EQUB &00, &03, &0C, &0F, &30, &33, &3C, &3F, &C0, &C3, &CC, &CF, &F0, &F3, &FC, &FF
.default_looks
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
.colour
    TXA : CLC : ADC last_colour : TAY
    LDA default_looks - 1, Y : JSR set_palette
    DEX : BPL colour
.done
    RTS
}

.define_colour
    LDX queue_end - 5 : LDA queue_end - 4

\ Makes logical colour X look like A, in every ULA entry that a pixel of that colour can select.
.set_palette
{
    PHP : SEI
    AND #&0F : PHA
    TXA : AND last_colour : TAX
    PLA : STA palette, X
    LDY #15
.entry
    \ An entry's bit 3 is the colour in two-colour modes. Bits 3 and 1 are in four-colour ones.
    LDA last_colour : CMP #3 : BEQ four
    TYA : BCS compare
    LSR A : LSR A : LSR A : BPL compare
.four
    LDA four_colour_entries, Y
.compare
    STA dispatch : CPX dispatch : BNE skip
    TYA : ASL A : ASL A : ASL A : ASL A : ORA palette, X
    JSR set_ula_palette
.skip
    DEY : BPL entry
    PLP
    RTS
.four_colour_entries
    EQUB 0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3
}
