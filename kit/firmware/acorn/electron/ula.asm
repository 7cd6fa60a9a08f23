\ Interrupts and the keyboard's matrix.

.start_hardware
    LDA ULA_INTERRUPTS              \ clears the power-on flag
    LDA #USER_PAGE : STA first_free_page : STA user_page
    LDA #&80 : STA control_copy     \ the CAPS LOCK light
    LDA #DISPLAY_END + REAL_TIME : STA enabled_interrupts : STA ULA_INTERRUPTS
    RTS

\ Serves one source. Sets C if there was none. The two together make the 100 Hz clock.
.serve_interrupt
{
    LDA ULA_INTERRUPTS : AND enabled_interrupts
    LSR A : LSR A : LSR A : BCS display_end
    LSR A : BCS real_time
    SEC
    RTS
.display_end
    LDA #CLEAR_DISPLAY_END : ORA rom_select_copy : STA ULA_PAGING
    JSR count_vsync
    JMP centisecond
.real_time
    LDA #CLEAR_REAL_TIME : ORA rom_select_copy : STA ULA_PAGING
.centisecond
    JSR count_centisecond
    LDA scans_keyboard : BEQ done
    LDA held_key : BNE poll
    LDA #0 : TAX : JSR read_columns : BEQ done
    \ SHIFT and CTRL type nothing, and a search for the key takes long.
    AND #&03 : BNE poll
    LDA #&20 : LDX #0 : JSR read_columns : BEQ done
.poll
    SEC : JSR keyboard_interrupt
.done
    CLC
    RTS
}

\ Keeps A and Y. To leave slots 8 to 11 for a lower one, the ULA needs one from 12 up first.
.select_slot
    PHA : LDA #12 : STA rom_select_copy : STA ULA_PAGING : PLA
    STX rom_select_copy : STX ULA_PAGING
    RTS

.start_polling  INC polling_semaphore : RTS
.stop_polling   DEC polling_semaphore : RTS

.switch_motor
    LDA control_copy : AND #&BF : CPX #0 : BEQ P% + 4 : ORA #&40
    STA control_copy : STA ULA_CONTROL
    RTS

\ With no Plus 1, a channel reads as &FFFF.
.read_joystick
    TXA : BEQ P% + 6 : LDX #&FF : LDY #&FF
    RTS

\ The Electron's keys do not interrupt.
.mask_key_interrupt
.unmask_key_interrupt
    RTS

\ Returns the rows that are down in the columns whose bits are 0 in A (high) and X.
.read_columns
    PHP : SEI
    ORA #&80 : STA dispatch + 1 : STX dispatch
    LDA #KEYBOARD_PAGE : STA ULA_PAGING
    LDX #0 : LDA (dispatch, X)
    LDX #12 : STX ULA_PAGING        \ the way to any other page is through one from 12 up
    LDX rom_select_copy : STX ULA_PAGING
    PLP
    AND #&0F
    RTS

\ Sets N, and bit 7 of X, if key X is down. Keys have the Model B's numbers.
.test_key
{
    TXA : AND #&7F : PHA
    TAX : LDA key_places, X : PHA
    AND #&0F : TAX
    LDA column_high, X : PHA : LDA column_low, X : TAX : PLA
    JSR read_columns
    ASL A : ASL A : ASL A : ASL A
    TSX : AND &101, X : CMP #1
    PLA : PLA
    BCC P% + 4 : ORA #&80
    TAX
    RTS
.column_low
    FOR column, 0, 13 : EQUB LO(NOT(2 ^ column)) : NEXT
.column_high
    FOR column, 0, 13 : EQUB HI(&3FFF - 2 ^ column) : NEXT
}

\ For each key's number: a bit for its row, and then its column. 0 is for a key that is not here.
.key_places
    EQUB &8D, &4D                                           : SKIP 14
    EQUB &2C, &1A, &19, &18,   0, &15,   0, &12,   0, &11   : SKIP 6
    EQUB   0, &2B, &2A, &28, &16, &25, &14, &13,   0, &21   : SKIP 6
    EQUB &1C, &1B, &4A, &29, &17, &26, &24, &23,   0, &22   : SKIP 6
    EQUB &2D, &4C, &8B, &49, &27, &46, &45,   0, &42, &41   : SKIP 6
    EQUB   0, &4B, &8A, &48, &47, &87, &44, &43,   0, &81   : SKIP 6
    EQUB   0, &8C, &80, &89, &88, &86, &85, &84, &83, &20   : SKIP 6
    EQUB &1D,   0,   0,   0,   0,   0,   0,   0,   0, &10   : SKIP 6

\ Returns in X the first key from number X upwards that is down, or &FF.
.find_key
{
    LDA key_places, X : BEQ next
    JSR test_key : BMI found
.next
    INX : BPL find_key
    LDX #&FF
    RTS
.found
    AND #&7F : TAX
    RTS
}
