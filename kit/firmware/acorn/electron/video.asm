\ The writes to the ULA for modes, scrolling and colours. The cursor is not drawn.

\ Returns the mode that a program gets if it asks for mode A.
.choose_mode
    AND #7 : CMP #7 : BNE P% + 4 : LDA #6
    RTS

\ Sets the hardware up for mode X.
.program_mode
    TXA : ASL A : ASL A : ASL A
    EOR control_copy : AND #&38 : EOR control_copy
    STA control_copy : STA ULA_CONTROL
    LDA flash_space : STA flash_countdown
    RTS

\ The ULA holds half of the address in A (high) and X.
.set_screen_start
    STX screen_start : STA screen_start + 1
    LSR A : STA ULA_START_HIGH
    TXA : ROR A : STA ULA_START_LOW
.place_cursor
.switch_cursor
.adjust_crtc
    RTS

\ Bit 0 of A says which colour of each flashing pair to show.
.set_ula_control
{
    STA ula_control_copy
    PHA
    LDA flash_space : STA flash_countdown
    LDY last_colour
.colour
    LDA palette, Y : CMP #8 : BCS flashing
    DEY : BPL colour
    PLA                             \ so a palette that a program has written for itself is kept
    RTS
.flashing
    JSR program_palette
    PLA
    RTS
}

\ OSBYTE 115: makes every colour black, or puts them back if X is 0.
.blank_palette
{
    TXA : BEQ program_palette
    LDA #&FF : LDY #7
.register
    STA ULA_PALETTE, Y
    DEY : BPL register
    RTS
}

\ Each pair of registers holds four palette entries, so all are written again. X is kept.
.program_palette
{
    TXA : PHA
    LDX #15
.pair
    LDA #0 : STA dispatch : STA dispatch + 1
.entry
    LDY last_colour : LDA entries, X
    CPY #3 : BEQ four : BCS found
    LSR A : LSR A : LSR A : BPL found
.four
    TXA : AND #3
.found
    TAY : LDA palette, Y
    CMP #8 : BCC steady
    LDA ula_control_copy : LSR A
    LDA palette, Y : BCC steady
    EOR #7
.steady
    AND #7 : ORA places, X : TAY
    LDA first_bits, Y : ORA dispatch : STA dispatch
    LDA second_bits, Y : ORA dispatch + 1 : STA dispatch + 1
    TXA : DEX : AND #3 : BNE entry
    TXA : CLC : ADC #1 : LSR A : TAY
    LDA dispatch : EOR #&FF : STA ULA_PALETTE, Y
    LDA dispatch + 1 : EOR #&FF : STA ULA_PALETTE + 1, Y
    TXA : BPL pair
    PLA : TAX
    RTS

\ The entries in the order of the registers, and the bits that light a colour in each place.
.entries
    EQUB 0, 2, 8, 10,  4, 6, 12, 14,  5, 7, 13, 15,  1, 3, 9, 11
.places
    FOR index, 0, 15 : EQUB (index AND 3) * 8 : NEXT
.first_bits
    FOR index, 0, 31
        place = index DIV 8 : colour = index AND 7
        EQUB (colour DIV 4 * 16 + (place DIV 2) * (colour DIV 2 AND 1)) * 2 ^ place
    NEXT
.second_bits
    FOR index, 0, 31
        place = index DIV 8 : colour = index AND 7
        EQUB ((colour AND 1) + (1 - place DIV 2) * (colour DIV 2 AND 1) * 16) * 2 ^ place
    NEXT
}
