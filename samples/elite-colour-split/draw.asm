\ Fills a list of trapezoids and characters. X runs from 0 to 255 across both parts of the screen,
\ so a byte is always four wide, and a dashboard pixel is two.

list = &72 : cell = &74
ink = &76                   \ a screen byte for this line, and one for the next
mask = &78 : right_mask = &79
glyph = &80                 \ nine bytes, for OSWORD 10

\ A trapezoid. Its edges, and their steps from line to line, have a fraction and then a whole part.
shape = &60
line = shape : left = shape + 1 : left_step = shape + 3 : right = shape + 5 : right_step = shape + 7
SHAPE_SIZE = 9

\ Each entry in the list starts with one of these, or with a trapezoid's height.
DO_END = 0 : DO_INK = &FF : DO_CHARACTER = &FE

.draw_scene
{
    LDA #LO(scene) : STA list
    LDA #HI(scene) : STA list + 1
.entry
    JSR next_byte : TAX : BEQ done
    JSR obey
    BRA entry
.done
    RTS
}

.next_byte
    LDA (list)
    INC list : BNE P% + 4 : INC list + 1
    RTS

.obey
    CMP #DO_CHARACTER : BCC fill_trapezoid : BEQ draw_character
    JSR next_byte : STA ink
    JSR next_byte : STA ink + 1
    RTS

\ X is its height.
.fill_trapezoid
{
    LDY #0
.copy
    JSR next_byte : STA shape, Y
    INY : CPY #SHAPE_SIZE : BNE copy
.row
    PHX : JSR fill_span : PLX
    CLC : LDA left : ADC left_step : STA left
    LDA left + 1 : ADC left_step + 1 : STA left + 1
    CLC : LDA right : ADC right_step : STA right
    LDA right + 1 : ADC right_step + 1 : STA right + 1
    INC line
    DEX : BNE row
    RTS
}

\ The list gives its code, its left edge and its top line. Text is in the view only.
.draw_character
{
    JSR next_byte : STA glyph
    LDA #10 : LDX #LO(glyph) : LDY #HI(glyph) : JSR OSWORD
    JSR next_byte : TAX
    JSR next_byte : JSR locate
    LDY #7
.row
    LDA glyph + 1, Y : AND #&F0 : STA (cell), Y
    LDA glyph + 1, Y : ASL A : ASL A : ASL A : ASL A : STA glyph + 1, Y
    DEY : BPL row
    LDY #15
.right_half
    LDA glyph + 1 - 8, Y : STA (cell), Y
    DEY : CPY #8 : BCS right_half
    RTS
}

\ Fills `line` from `left` to `right`. Alternate lines take alternate inks, which makes a dither.
.fill_span
{
    LDA right + 1 : CMP left + 1 : BCC done
    JSR mask_index : LDA masks_to, X : STA right_mask
    LDA left + 1 : JSR mask_index : LDA masks_from, X : STA mask
    LDA left + 1 : ORA #3 : TAY     \ the last column of the byte
    LDX left + 1 : LDA line : JSR locate
    LDA line : AND #1 : TAX
    CPY right + 1 : BCS last
    JSR blend
    LDA #&FF : STA mask
.byte
    CLC : LDA cell : ADC #8 : STA cell : BCC P% + 4 : INC cell + 1
    TYA : CLC : ADC #4 : TAY
    CPY right + 1 : BCS last
    LDA ink, X : STA (cell)
    BRA byte
.last
    LDA mask : AND right_mask : STA mask
.blend
    LDA (cell) : EOR ink, X : AND mask : EOR (cell) : STA (cell)
.done
    RTS
}

\ Gives in X the place in the mask tables of column A of `line`.
.mask_index
    AND #3
    LDX line : CPX #DASHBOARD : BCC P% + 4 : ORA #4
    TAX
    RTS

.masks_from     EQUB &FF, &77, &33, &11, &FF, &FF, &55, &55
.masks_to       EQUB &88, &CC, &EE, &FF, &AA, &AA, &FF, &FF

\ Points `cell` at the byte for column X of line A.
.locate
    PHA : AND #7 : STA cell
    PLA : LSR A : LSR A : LSR A : STA cell + 1
    TXA : AND #&FC : ASL A : ROL cell + 1 : TSB cell
    LDA #HI(SCREEN) : TSB cell + 1
    RTS
