\ Draws a list of lines and text. X runs from 0 to 255 across both parts of the screen, so a
\ dashboard pixel is two wide.

\ X and Y hold the list's address.
.draw_list
{
    STX list : STY list + 1
.entry
    LDY #0 : LDA (list), Y : BEQ done
    TAX
    INY : LDA (list), Y : STA target_x
    INY : LDA (list), Y : STA target_y
    TXA : JSR obey
    CLC : LDA list : ADC #3 : STA list
    BCC entry
    INC list + 1 : BNE entry
.done
    RTS
}

.obey
    CMP #DO_DRAW : BEQ draw_line
    BCC move_pen
    CMP #DO_INK : BNE draw_character
    LDA target_x : STA ink
    RTS

\ Text is in whole character cells, in the view only. It comes straight from the ROM, because
\ OSWORD 10 holds interrupts off, which now and then would make the split late.
.draw_character
{
    LDA #HI(FONT) / 8 : STA glyph + 1
    SEC : LDA target_x : SBC #' '
    FOR bit, 1, 3 : ASL A : ROL glyph + 1 : NEXT
    STA glyph
    LDX pen_x : LDA pen_y : JSR locate
    LDY #7
.row
    LDA (glyph), Y : STA (pixel), Y
    DEY : BPL row
    CLC : LDA pen_x : ADC #8 : STA pen_x
    RTS
}

\ Bresenham's line, always drawn downwards so that two faces share an edge exactly.
.draw_line
    JSR trace_line
.move_pen
    LDA target_x : STA pen_x
    LDA target_y : STA pen_y
    RTS

.trace_line
{
    LDX pen_x : LDY target_x
    SEC : LDA target_y : SBC pen_y : BCS downwards
    EOR #&FF : ADC #1
    LDX target_y : STX pen_y
    LDX target_x : LDY pen_x
.downwards
    STA height : STX pen_x
    TYA : LDY #1
    SEC : SBC pen_x : BCS rightwards
    EOR #&FF : ADC #1 : LDY #&FF
.rightwards
    STA width : STY step_x
    CMP height : BCS longest : LDA height
.longest
    STA remaining : INC remaining
    LSR A : STA error
    LDA pen_y : JSR locate
    LDA width : CMP height : BCC steep
    LDA height : BNE shallow
    BIT step_x : BPL level
.shallow
    PLOT : BEQ done
    JSR step_across
    SEC : LDA error : SBC height : STA error : BCS shallow
    ADC width : STA error
    STEP_DOWN
    JMP shallow
.steep
    PLOT : BEQ done
    STEP_DOWN
    SEC : LDA error : SBC width : STA error : BCS steep
    ADC height : STA error
    JSR step_across
    JMP steep
.done
    RTS
.level                      \ a byte at a time where it can
    TXA : AND #7 : BNE single
    LDA remaining : CMP #9 : BCC single
    SBC #8 : STA remaining
    LDA ink : STA (pixel), Y
    CLC : LDA pixel : ADC #8 : STA pixel
    JMP level
.single
    PLOT : BEQ done
    JSR step_across
    JMP level
}

\ Points (pixel),Y at the byte for column X of line A, and X at the pixel's mask.
.locate
    TAY : LSR A : LSR A : LSR A : CLC : ADC #HI(SCREEN) : STA pixel + 1
    TXA : AND #&F8 : STA pixel
    TXA : AND #7
    CPY #DASHBOARD : BCC in_view : ORA #8
.in_view
    TAX
    TYA : AND #7 : TAY
    RTS

.step_across
{
    BIT step_x : BMI left
    LDA to_right, X : TAX : AND #7 : BNE done
    CLC : LDA pixel : ADC #8 : STA pixel
.done
    RTS
.left
    TXA : AND #7 : BNE same_byte
    SEC : LDA pixel : SBC #8 : STA pixel
    TXA : ORA #7 : TAX : INX
.same_byte
    DEX
    RTS
}

.masks
    EQUB &80, &40, &20, &10, &08, &04, &02, &01
    EQUB &88, &88, &44, &44, &22, &22, &11, &11
.to_right
    EQUB 1, 2, 3, 4, 5, 6, 7, 0, 9, 10, 11, 12, 13, 14, 15, 8
