\ T.CODE: the title screen and the hangar.

.docked
{
    JUMP_TABLE arrive, title, write_character, restart_with_error

\ The flight code has a real OBEY here, whose *LOAD returns to the instruction after this one.
    OBEY 0
ASSERT P% = AFTER_LOAD
    JMP game_over

.game_over
    LDX #&FF : TXS          \ what is on the stack belongs to code that has gone
    LDA #0 : STA voyages
    VIEW title_picture
    SHOW epitaph
    JMP at_title

\ The second break handler, and the usual one while docked.
.restart_with_error
    LDX #&FF : TXS
    VIEW title_picture
    JSR print_error
    JMP at_title

.title
    LDX #&FF : TXS
    VIEW title_picture
.at_title
    JSR next_frame
    CMP #KEY_SPACE : BNE at_title
    BEQ hangar

\ *RUN comes here.
.arrive
    LDX #&FF : TXS
    INC voyages
.hangar
    VIEW hangar_picture
    LDA #20 * 8 : STA pen_x
    LDA #3 * 8 : STA pen_y
    LDA voyages : AND #7 : ORA #'0' : JSR OSWRCH
.in_hangar
    JSR next_frame
    CMP #KEY_L : BEQ launch
    LDX #LO(save_pilot) : LDY #HI(save_pilot)
    CMP #KEY_S : BEQ use_disc
    LDX #LO(load_pilot) : LDY #HI(load_pilot)
    CMP #KEY_R : BEQ use_disc
    JMP in_hangar

.launch
    OBEY run_flight         \ and never comes back

\ A pilot's file may well be missing, so the third break handler stands in for the one command.
.use_disc
    POINT BRKV, report_and_go_on
    JSR OSCLI
    POINT BRKV, ON_ERROR
    JMP hangar

.report_and_go_on
    LDX #&FF : TXS
    POINT BRKV, ON_ERROR
    JSR start_message
    JSR print_error
    JMP in_hangar

.run_flight EQUS "RUN D.CODE", 13
.save_pilot EQUS "SAVE PILOT ", STR$~(voyages), "+1", 13
.load_pilot EQUS "LOAD PILOT", 13

.title_picture
{
    CENTRED 1, "O V E R L A Y S"
    LINE 8, 11, 56, 11 : LINE 191, 11, 247, 11
    AT_X = 118 : AT_Y = 88 : SIZE = 1.5 : YAW = RAD(208) : PITCH = RAD(36)
    COURIER
    RANDOMIZE 3
    FOR star, 0, 27
        x = 6 + RND(30) + 214 * (star AND 1) : y = 22 + 5 * star
        LINE x, y, x, y
    NEXT
    CENTRED 22, "Press SPACE, pilot"
    EQUB DO_END
}

.epitaph
    CENTRED MESSAGE_ROW, "GAME  OVER"
    EQUB DO_END

.hangar_picture
{
    CENTRED 1, "DOCKED" : CENTRED 3, "Voyages: 0"
    LINE 0, 19, 255, 19 : LINE 0, 170, 255, 170
    \ The ribs of the bay, each further off than the last, and the rails that join them.
    FOR side, -1, 1, 2
        FOR rib, 0, 5
            scale = 1 / (1 + rib * 0.13) : across = side * 122 * scale
            MOVE 128 + across * 0.8, 95 - 73 * scale : DRAW 128 + across, 95 - 44 * scale
            DRAW 128 + across, 95 + 44 * scale : DRAW 128 + across * 0.8, 95 + 73 * scale
            IF rib > 2 : DRAW 128, 95 + 73 * scale : ENDIF
        NEXT
        FOR up, -1, 1, 2
            MOVE 128 + side * 122, 95 + up * 44 : DRAW 128 + side * 74, 95 + up * 26.7
            MOVE 128 + side * 97.6, 95 + up * 73 : DRAW 128 + side * 59, 95 + up * 44.2
        NEXT
    NEXT
    LINE 69, 51, 187, 51
    AT_X = 128 : AT_Y = 92 : SIZE = 0.95 : YAW = RAD(160) : PITCH = RAD(28)
    COURIER
    CENTRED 22, "L Launch  S Save  R Restore"
    EQUB DO_END
}
}
