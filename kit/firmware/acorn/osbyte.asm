\ OSBYTE. Each routine is entered with the caller's X and Y, and gives its results in them.

FIRST_VARIABLE_CALL = &A6

.osbyte
{
    PHA : PHP : SEI
    STA call_a : STX call_x : STY call_y
    CMP #FIRST_VARIABLE_CALL : BCC P% + 4 : LDA #FIRST_VARIABLE_CALL
    TAX : LDA calls_high, X : BPL unknown_osbyte
    STA dispatch + 1 : LDA calls_low, X : STA dispatch
    LDX call_x
    JSR run
    ROL A : PLP : ROR A             \ the routine's C, and the caller's I
    PLA : CLV
    RTS
.run
    JMP (dispatch)
}

.unknown_osbyte
    LDX #SERVICE_UNKNOWN_BYTE

\ Ends a call that the system does not know. V is set unless a paged ROM takes it.
.offer_unknown_call
{
    JSR offer_service : BEQ taken
    PLP : PLA : BIT all_ones
    RTS
.taken
    LDX call_x : LDY call_y
    PLP : PLA : CLV
    RTS
}

.unsupported_OSBYTE
    EQUB JAM

\ *FX has an error for a call that nothing knows.
.osbyte_command
    JSR OSBYTE : BVS bad_command
    RTS
.bad_command
    BRK : EQUS &FE, "Bad command", 0

\ A call with no entry keeps the ROM's filler, which is no page of ROM.
calls_low = P% : calls_high = calls_low + FIRST_VARIABLE_CALL + 1
MACRO CALL number, routine
    ORG calls_low + number : EQUB LO(routine)
    ORG calls_high + number : EQUB HI(routine)
ENDMACRO

CALL 0, read_version
CALL 1, set_user_flag
CALL 3, set_stream_variable
CALL 4, set_stream_variable
CALL 5, set_printer_variable
CALL 6, set_printer_variable
CALL 9, set_flash_mark
CALL 10, set_flash_space
CALL 11, set_repeat_delay
CALL 12, set_repeat_period
CALL 13, disable_event
CALL 14, enable_event
CALL 15, flush_buffers
CALL 18, trap_clear_soft_keys
CALL 19, wait_for_vsync
CALL 20, explode_font
CALL 21, flush_buffer
CALL 117, read_vdu_status
CALL 118, read_modifiers
CALL 119, close_redirections
CALL 120, write_held_keys
CALL 121, scan_keyboard
CALL 122, scan_typing_keys
CALL 123, do_nothing                \ a printer's driver has gone to sleep
CALL 124, clear_escape
CALL 125, set_escape
CALL 126, acknowledge_escape
CALL 127, test_end_of_file
CALL 128, read_analogue
CALL 129, inkey
CALL 130, read_high_address
CALL 131, read_lowest_free
CALL 132, read_screen_base
CALL 133, read_base_for_mode
CALL 134, read_cursor
CALL 135, read_screen
CALL 136, call_user_code
CALL 138, insert_into_buffer
CALL 139, set_file_option
CALL 140, trap_select_tape
CALL 141, unsupported_OSBYTE        \ the ROM filing system
CALL 142, trap_enter_language
CALL 143, offer_service
CALL 144, set_tv
CALL 145, remove_from_buffer
CALL 146, read_fred
CALL 147, write_fred
CALL 148, read_jim
CALL 149, write_jim
CALL 150, read_sheila
CALL 151, write_sheila
CALL 152, examine_buffer
CALL 153, type_into_buffer
CALL 157, put_byte
CALL 158, do_nothing                \ speech, with no chip fitted
CALL 159, do_nothing
CALL 160, read_vdu_variable
MODEL_CALLS
CALL FIRST_VARIABLE_CALL, change_variable

\ The variable becomes (its value AND Y) EOR X. Returns its old value, and the next variable's.
.change_variable
    LDX call_a
    LDA VARIABLES, X : PHA
    AND call_y : EOR call_x : STA VARIABLES, X
    LDY VARIABLES + 1, X
    PLA : TAX
    RTS

.set_user_flag
    LDA #&F1 : BNE set_variable
.set_stream_variable
    LDA call_a : CLC : ADC #output_streams - VARIABLES - 3 : BNE set_variable
.set_printer_variable
    LDA call_a : CLC : ADC #printer_type - VARIABLES - 5 : BNE set_variable
.set_repeat_delay
    LDA #repeat_delay - VARIABLES : BNE set_variable
.set_repeat_period
    LDA #repeat_period - VARIABLES : CPX #0 : BNE set_variable
    LDX #50 : STX repeat_delay
    LDX #8 : STX call_x : BNE set_variable
.set_flash_mark
    LDA #flash_mark - VARIABLES : BNE set_flash
.set_flash_space
    LDA #flash_space - VARIABLES
.set_flash
    \ A period of zero holds that colour. Any other restarts the flashing if it had stopped.
    LDY flash_countdown : BNE set_variable
    STX flash_countdown
.set_variable
    STA call_a : LDA #0 : STA call_y
    JMP change_variable

.read_version
    TXA : BEQ P% + 5
    LDX #OS_VERSION
    RTS
    BRK : EQUS &F7, OS_NAME, 0

.disable_event
    LDA #0 : BEQ P% + 4
.enable_event
{
    LDA #14
    CPX #EVENTS : BCS done
    LDY event_enabled, X : STA event_enabled, X
    TYA : TAX
.done
    RTS
}

.read_vdu_status
    LDX vdu_status
    RTS

\ Bit 7 of X is for CTRL.
.read_modifiers
    LDX #KEY_CTRL : JMP test_key

.write_held_keys
    STY held_key : STX held_key + 1
    RTS

.scan_typing_keys
    LDX #FIRST_TYPING_KEY
.scan_keyboard
    TXA : BMI P% + 5 : JMP find_key
    JMP test_key

.close_redirections
    JSR trap_close_exec
    JMP trap_close_spool

.test_end_of_file
    LDA #1 : JMP (FSCV)
.set_file_option
    LDA #0 : JMP (FSCV)
.call_user_code
    LDA #0 : JMP (USERV)
.put_byte
    TXA : JMP OSBPUT

.acknowledge_escape
    LDX #0
    BIT escape_flag : BPL clear_escape
    LDA escape_keeps_buffers : BNE P% + 8
    JSR trap_close_exec : JSR flush_every_buffer
    LDX #&FF
.clear_escape
    LDA #0 : STA escape_flag
    RTS
.set_escape
    LDA #&80 : STA escape_flag
    RTS

.read_analogue
    TXA : BPL P% + 5 : JMP measure_buffer
    JMP read_joystick

\ With Y = &FF, tests key -1 - X. Otherwise waits up to X + 256 * Y centiseconds for a character.
.inkey
{
    TYA : BPL timed
    TXA : BEQ version
    EOR #&7F : TAX : JSR test_key
    ASL A : LDX #0 : BCC P% + 3 : DEX
    TXA : TAY
    RTS
.version
    LDX #INKEY_VERSION : LDY #&FF AND (INKEY_VERSION = &FF)
    RTS
.timed
    STX line_buffer : STY line_buffer + 1
    CLI
.next_tick
    LDA clock + 4 : STA line_limits
.wait
    LDY #27 : LDA escape_flag : ASL A : BCS done
    JSR take_character : BCC typed
    LDY #&FF : LDA line_buffer : ORA line_buffer + 1 : BEQ done
    LDA clock + 4 : CMP line_limits : BEQ wait
    LDA line_buffer : BNE P% + 4 : DEC line_buffer + 1
    DEC line_buffer
    JMP next_tick
.typed
    TYA : TAX : LDY #0
.done
    RTS
}

.read_high_address
    LDX #&FF : LDY #&FF
    RTS
.read_lowest_free
    LDX #0 : LDY user_page
    RTS
.read_screen_base
    LDX mode
.read_base_for_mode
    TXA : JSR choose_mode : TAX
    LDY base_pages, X : LDX #0
    RTS

.read_cursor
    LDA cursor_x : SEC : SBC window_left : TAX
    LDA cursor_y : SEC : SBC window_top : TAY
    RTS

.set_tv
    TYA : AND #1
    LDY tv_interlace : STA tv_interlace
    LDA tv_shift : STX tv_shift : TAX
    RTS

.read_fred      LDY &FC00, X : RTS
.read_jim       LDY &FD00, X : RTS
.read_sheila    LDY &FE00, X : RTS
.write_fred     TYA : STA &FC00, X : RTS
.write_jim      TYA : STA &FD00, X : RTS
.write_sheila   TYA : STA &FE00, X : RTS

.read_vdu_variable
    LDY VDU_VARIABLES + 1, X : LDA VDU_VARIABLES, X : TAX
    RTS
