\ Stardust that streams out from the sights. As in Elite, it lives where the catalogue was.

STARS = 20
star_x = CATALOGUE : star_y = star_x + STARS                \ signed, from the middle of the view
x_fraction = star_y + STARS : y_fraction = x_fraction + STARS
star = remaining : step_low = error

.scatter_stars
{
    LDX #STARS - 1
.next_star
    JSR place_star
    JSR flip_star
    DEX : BPL next_star
    RTS
}

.move_stars
{
    LDX #STARS - 1
.next_star
    JSR flip_star
    JSR spread : BVS gone
    TXA : PHA
    CLC : ADC #STARS : TAX
    JSR spread
    CLC : ADC #76 : TAY                 \ the rows between the two lines of text
    PLA : TAX
    CPY #2 * 76 : BCC moved
.gone
    JSR place_star
.moved
    JSR flip_star
    DEX : BPL next_star                 \ @loop STARS
    RTS
}

\ Adds a 32nd to coordinate X, and gives it in A. Sets V if it has left the screen.
.spread
{
    LDA star_x, X : ASL A : ASL A : ASL A : STA step_low
    LDA star_x, X : EOR #&80
    FOR bit, 1, 5 : LSR A : NEXT
    SEC : SBC #&80 / 32 : TAY
    CLC : LDA x_fraction, X : ADC step_low : STA x_fraction, X
    TYA : ADC star_x, X : STA star_x, X
    RTS
}

.place_star
    LDA first_x, X : STA star_x, X
    LDA first_y, X : STA star_y, X
    LDA #0 : STA x_fraction, X : STA y_fraction, X
    RTS

.flip_star
    STX star
    CLC : LDA star_y, X : ADC #DASHBOARD / 2 : TAY
    LDA star_x, X : EOR #&80 : TAX : TYA
    JSR locate
    LDA (pixel), Y : EOR masks, X : STA (pixel), Y
    LDX star
    RTS

.first_x    FOR i, 1, STARS : EQUB (12 + 2 * i) * COS(2.4 * i) : NEXT
.first_y    FOR i, 1, STARS : EQUB (9 + 1.5 * i) * SIN(2.4 * i) : NEXT
