\ The picture: a title, a striped sun over a horizon, and a dashboard of bars.

pointer = &72 : line = &74 : left = &75 : right = &76 : pattern = &77 : entry = &78

SUN_RADIUS = 62 : SUN_CENTRE = 108 : HORIZON = 152
INK_RED = &0F : INK_YELLOW = &F0 : INK_GREEN = &FF

\ So many lines of a pattern, from one bit of the line up to another. There are 320 bits, in pairs.
MACRO BAR top, lines, from, to, bits
    EQUB lines, top, from DIV 2, to DIV 2, bits
ENDMACRO

MACRO GAUGE top, from, length, ink
    BAR top, 8, from, from + length, ink
    BAR top + 9, 1, from, from + 112, INK_RED
ENDMACRO

.draw_scene
{
    LDX #0
.letter
    LDA title, X : JSR OSWRCH
    INX : CPX #bars - title : BNE letter
    LDA #LO(bars) : STA entry
    LDA #HI(bars) : STA entry + 1
.bar
    LDY #4
.field
    LDA (entry), Y : STA line - 1, Y
    DEY : BNE field
    LDA (entry), Y : BEQ done
.next_line
    PHA : JSR fill_line : PLA
    INC line
    SEC : SBC #1 : BNE next_line
    CLC : LDA entry : ADC #5 : STA entry
    BCC bar
    INC entry + 1 : BNE bar
.done
    RTS
}

\ A line's bytes are eight apart, and a row of eight lines is 320 bytes.
.fill_line
{
    LDA line : LSR A : LSR A : LSR A : TAX
    LDA left : AND #&FC : ASL A : TAY
    LDA row_high, X : ADC #0 : STA pointer + 1
    LDA line : AND #7 : ORA row_low, X : STA pointer
    LDA left : AND #3 : TAX
    LDA from_pair, X : PHA
    LDA left : ORA #3 : TAX
    PLA
.byte
    CPX right : BCS last
    JSR put
    TYA : CLC : ADC #8 : TAY
    BCC P% + 4 : INC pointer + 1
    INX : INX : INX : INX
    LDA #&FF : BNE byte
.last
    PHA : LDA right : AND #3 : TAX : PLA
    EOR from_pair, X
.put
    AND pattern : ORA (pointer), Y : STA (pointer), Y
    RTS
.from_pair  EQUB &FF, &3F, &0F, &03
.row_low    FOR row, 0, 31 : EQUB LO(SCREEN + 320 * row) : NEXT
.row_high   FOR row, 0, 31 : EQUB HI(SCREEN + 320 * row) : NEXT
}

.title
    EQUB 31, 5, 2, "A SPLIT SCREEN, WITH NO TIMER"

.bars
    FOR y, SUN_CENTRE - SUN_RADIUS + 1, HORIZON - 2
        half = (SQR(SUN_RADIUS ^ 2 - (y - SUN_CENTRE) ^ 2) + 1.5) DIV 2 * 2
        IF y MOD 10 >= (y - 80) DIV 12
            BAR y, 1, 160 - half, 160 + half, &FF
        ENDIF
    NEXT
    FOR wave, 0, 7
        BAR HORIZON + wave * (wave + 4) DIV 2, 1, 0, 320, &FF EOR &11 * (wave AND 3)
    NEXT

    BAR DASHBOARD, 2, 8, 312, INK_YELLOW
    BAR 253, 2, 8, 312, INK_YELLOW
    GAUGE 200, 16, 96, INK_GREEN  : GAUGE 200, 192, 40, INK_YELLOW
    GAUGE 218, 16, 64, INK_YELLOW : GAUGE 218, 192, 104, INK_GREEN
    GAUGE 236, 16, 24, INK_RED    : GAUGE 236, 192, 72, INK_GREEN
    BAR 200, 46, 136, 144, INK_RED
    BAR 212, 34, 152, 168, INK_YELLOW
    BAR 226, 20, 176, 184, INK_GREEN
    EQUB 0, 0, 0, 0, 0
