\ The keyboard, and text.

SCAN_KEYBOARD = 122
MESSAGE_ROW = 20
TOUR_PAUSE = 20             \ frames

\ Waits for the next frame, and gives the number of a key that has just gone down, or NO_KEY.
.next_frame
{
    LDA frames
.wait
    CMP frames : BEQ wait
    IF TOUR
        LDA #NO_KEY
        DEC pause : BNE done
        LDX #TOUR_PAUSE : STX pause
        LDX tour_step : LDA tour, X : BMI done
        INC tour_step
    ELSE
        LDA #SCAN_KEYBOARD : JSR OSBYTE
        TXA : CMP last_key : STA last_key : BNE done
        LDA #NO_KEY
    ENDIF
.done
    RTS
.pause  EQUB TOUR_PAUSE
.tour   EQUB KEY_SPACE, KEY_L, KEY_ESCAPE, KEY_SPACE, KEY_L, KEY_D, NO_KEY
}

\ Clears the view, draws the list at X and Y, and leaves the pen where a message goes.
.show_view
{
    TXA : PHA : TYA : PHA
    LDA #0 : TAX
.column
    FOR row, 0, DASHBOARD / 8 - 1 : STA SCREEN + 256 * row, X : NEXT
    INX : BNE column
    SHOW border
    PLA : TAY : PLA : TAX
    JSR draw_list
}
.start_message
    LDA #11 * 8 : STA pen_x
    LDA #MESSAGE_ROW * 8 : STA pen_y
    RTS

.border
    INK INK_WHITE : BOX 0, 0, 255, 190
    EQUB DO_END

\ WRCHV leads here, through the jump table.
.write_character
    STA target_x
    PHA : TXA : PHA : TYA : PHA
    JSR draw_character
    PLA : TAY : PLA : TAX : PLA
    RTS
