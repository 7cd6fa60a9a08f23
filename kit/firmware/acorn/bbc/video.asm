\ The writes to the CRTC and the Video ULA.

\                       mode 0    1    2    3    4    5    6    7
.ula_controls       EQUB &9C, &D8, &F4, &9C, &88, &C4, &88, &4B
.size_latches       EQUB   2,   2,   2,   0,   3,   3,   1,   2
.crtc_offsets       EQUB   0,   0,   0,  12,  24,  24,  36,  48

\ R0 to R11. `adjust_crtc` adds one to R7.
.crtc_settings
    EQUB 127, 80, 98, &28, 38, 0, 32, 34, &01,  7, &67,  8
    EQUB 127, 80, 98, &28, 30, 2, 25, 27, &01,  9, &67,  9
    EQUB  63, 40, 49, &24, 38, 0, 32, 34, &01,  7, &67,  8
    EQUB  63, 40, 49, &24, 30, 2, 25, 27, &01,  9, &67,  9
    EQUB  63, 40, 51, &24, 30, 2, 25, 27, &93, 18, &72, 19

\ Sets the hardware up for mode X.
.program_video
{
    LDA size_latches, X : AND #1 : ASL A : ASL A : ASL A : ORA #LATCH_SIZE_LOW : STA PORT_B
    LDA size_latches, X : AND #2 : ASL A : ASL A : ORA #LATCH_SIZE_HIGH : STA PORT_B
    LDA ula_controls, X : JSR set_ula_control
    LDA crtc_offsets, X : CLC : ADC #11 : TAX
    LDY #11
.register
    LDA crtc_settings, X : JSR adjust_crtc
    DEX : DEY : BPL register
    RTS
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

.write_ula_control
    TXA : JMP set_ula_control
.write_ula_palette
    TXA : JMP set_ula_palette

.place_cursor
    LDX cell : LDA cell + 1
    \ The CRTC counts on past the top of RAM where the screen wraps.
    CPX screen_start : SBC screen_start + 1
    LDA cell + 1 : BCS P% + 5 : ADC screen_pages
    LDY #14
    JMP write_crtc_address

\ Turns the cursor off if X is 0, or else on.
.switch_cursor
    LDA #&20
    CPX #0 : BEQ P% + 5 : LDA cursor_shape
    LDY #10
    JMP write_crtc

\ Writes logical colour X's physical colour to every ULA entry that its pixels can select.
.program_palette
{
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
    RTS
.four_colour_entries
    EQUB 0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3
}
