\ D.CODE: space, with whatever the ship file holds.

.flight
{
    JUMP_TABLE launched, launched, write_character, report_and_hang

\ The docked code loads on top of this. After *RUN it starts afresh, but *LOAD returns to the address
\ that the JSR left, and finds the docked code's next instruction there.
.leave
    OBEY load_docked
ASSERT P% = AFTER_LOAD

\ *RUN comes here.
.launched
    LDX #&FF : TXS
.enter_system
    JSR reload_catalogue
    OBEY load_ship
    VIEW SHIP
    SHOW sights
    JSR start_message
    JSR scatter_stars
.flying
    JSR next_frame
    CMP #KEY_D : BEQ dock
    CMP #KEY_ESCAPE : BEQ die
    CMP #KEY_H : BEQ hyperspace
    JSR move_stars
    JMP flying

.hyperspace
    LDA ship_letter : EOR #'A' EOR 'B' : STA ship_letter
    JMP enter_system

.dock
    LDA #'R' : STA load_docked          \ *L. becomes *R.
.die
    JSR reload_catalogue
    JMP leave

.load_docked    EQUS "L.T.CODE", 13
.load_ship      EQUS "LOAD D.SHIP"
.ship_letter    EQUS "A", 13

.sights
    LINE 112, 96, 122, 96 : LINE 134, 96, 144, 96
    LINE 128, 80, 128, 90 : LINE 128, 102, 128, 112
    CENTRED 22, "D Dock  H Jump  ESCAPE Die"
    EQUB DO_END
}
