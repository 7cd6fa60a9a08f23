\ OSWORD. Each routine finds its parameter block at (call_x), and is entered with Y = 0.

.osword
{
    PHA : PHP : SEI
    STA call_a : STX call_x : STY call_y
    CMP #(words_end - words) / 2 : BCC listed
    LDX #0
.search
    CMP other_words, X : BEQ other
    INX : INX : INX : CPX #other_words_end - other_words : BNE search
    LDX #user_word - words
    CMP #FIRST_USER_WORD : BCS found
    LDX #SERVICE_UNKNOWN_WORD : JMP offer_unknown_call
.other
    TXA : SEC : ADC #other_words - words : TAX : BNE found
.listed
    ASL A : TAX
.found
    LDA words, X : STA dispatch
    LDA words + 1, X : STA dispatch + 1
    LDY #0 : JSR run
    ROL A : PLP : ROR A             \ the routine's C, and the caller's I
    PLA : CLV
    RTS
.run
    JMP (dispatch)
}

FIRST_USER_WORD = &E0

MACRO WORD number, routine
    EQUB number : EQUW routine
ENDMACRO

.words
    EQUW read_line, read_clock, write_clock, read_timer, write_timer, read_memory, write_memory
    EQUW sound_command, envelope_command, trap_graphics_read_point, read_glyph, read_palette
    EQUW write_palette, trap_graphics_read_cursors
.words_end
.user_word
    EQUW call_user_word
.other_words
    FOR number, &7D, &7F : WORD number, trap_disc_word : NEXT
    MODEL_WORDS
.other_words_end

.trap_graphics_read_point       EQUB JAM : RTS
.trap_graphics_read_cursors     EQUB JAM : RTS

.call_user_word
    LDA call_a : LDX call_x : LDY call_y

\ *LINE comes here too.
.call_user_vector
    JMP (USERV)

.read_clock
    LDX #LO(clock) : BNE P% + 4
.read_timer
    LDX #LO(interval_timer)
{
.byte
    LDA &204, X : STA (call_x), Y
    DEX : INY : CPY #5 : BNE byte
    RTS
}

.write_clock
    LDX #LO(clock) : BNE P% + 4
.write_timer
    LDX #LO(interval_timer)
{
.byte
    LDA (call_x), Y : STA &204, X
    DEX : INY : CPY #5 : BNE byte
    RTS
}

.read_memory
    JSR take_address
    LDA (dispatch, X) : STA (call_x), Y
    RTS
.write_memory
    JSR take_address
    LDA (call_x), Y : STA (dispatch, X)
    RTS
.take_address
    LDA (call_x), Y : STA dispatch
    INY : LDA (call_x), Y : STA dispatch + 1
    LDX #0 : LDY #4
    RTS

.read_glyph
{
    LDA (call_x), Y : JSR find_glyph
.row
    LDA (glyph), Y : INY : STA (call_x), Y
    CPY #8 : BNE row
    RTS
}

.read_palette
{
    LDA (call_x), Y : AND last_colour : TAX
    LDA palette, X
.byte
    INY : STA (call_x), Y
    LDA #0 : CPY #4 : BNE byte
    RTS
}

.write_palette
    LDA (call_x), Y : TAX
    INY : LDA (call_x), Y
    JMP set_palette

\ Reads a line, with DELETE and CTRL+U. Returns its length in Y, and sets C on Escape.
.read_line
{
    LDA (call_x), Y : STA line_buffer
    INY : LDA (call_x), Y : STA line_buffer + 1
.limit
    INY : LDA (call_x), Y : STA line_limits - 2, Y
    CPY #4 : BNE limit
    LDY #0
.key
    JSR OSRDCH : BCS done
    CMP #127 : BEQ delete
    CMP #21 : BEQ delete_all
    STA (line_buffer), Y
    CMP #13 : BEQ end
    CPY line_limits : BCS key
    CMP line_limits + 1 : BCC echo
    CMP line_limits + 2 : BEQ P% + 4 : BCS echo
    INY
.echo
    JSR OSWRCH
    JMP key
.delete
    CPY #0 : BEQ key
    DEY : JMP echo
.delete_all
    CPY #0 : BEQ key
    DEY : LDA #127 : JSR OSWRCH
    JMP delete_all
.end
    JSR OSNEWL : CLC
.done
    RTS
}
