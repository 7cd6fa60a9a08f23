\ Text on the screen: the cursor, the window, scrolling, and characters.

.move_left      JSR cursor_left : JMP show_cursor
.move_right     JSR cursor_right : JMP show_cursor
.move_up        JSR cursor_up : JMP show_cursor
.move_down      JSR cursor_down : JMP show_cursor

.rub_out
    JSR cursor_left
    LDA #' ' : JSR draw_character
    JMP show_cursor

.tab
{
    CLC : LDA queue_end - 2 : ADC window_left : BCS outside
    TAX : LDA queue_end - 1 : ADC window_top : BCS outside
    TAY
    CPX window_right : BEQ P% + 4 : BCS outside
    CPY window_bottom : BEQ P% + 4 : BCS outside
    STX cursor_x : STY cursor_y
    JMP show_cursor
.outside
    RTS
}

.set_window
{
    LDX mode
    LDA last_rows, X : CMP queue_end - 3 : BCC invalid
    LDA last_columns, X : CMP queue_end - 2 : BCC invalid
    LDA queue_end - 3 : CMP queue_end - 1 : BCC invalid
    LDA queue_end - 2 : CMP queue_end - 4 : BCC invalid
    LDX #3
.copy
    LDA queue_end - 4, X : STA window_left, X
    DEX : BPL copy
    LDA vdu_status : ORA #VDU_WINDOW : STA vdu_status
    LDA cursor_x : CMP window_left : BCC home
    LDA cursor_y : CMP window_top : BCC home
    LDA window_right : CMP cursor_x : BCC home
    LDA window_bottom : CMP cursor_y : BCC home
.invalid
    RTS
}

.default_window
    JSR default_graphics_window
    LDX mode
    LDA last_columns, X : STA window_right
    LDA last_rows, X : STA window_bottom
    LDA #0 : STA window_left : STA window_top
    LDA vdu_status : AND #LO(NOT(VDU_WINDOW)) : STA vdu_status
.home
    LDA window_top : STA cursor_y
.carriage_return
    LDA window_left : STA cursor_x
.show_cursor
    JSR locate_cursor
    JMP place_cursor

.cursor_right
    LDA cursor_x : INC cursor_x
    CMP window_right : BCC cursor_moved
    LDA window_left : STA cursor_x
.cursor_down
    JSR count_line
    LDA cursor_y : CMP window_bottom : BCS scroll_up
    INC cursor_y
.cursor_moved
    RTS

.cursor_left
    LDA window_left : CMP cursor_x : DEC cursor_x : BCC cursor_moved
    LDA window_right : STA cursor_x
.cursor_up
    LDA window_top : CMP cursor_y : BCS scroll_down
    DEC cursor_y
    RTS

\ The whole screen scrolls by moving its start. A window has to be copied.
.scroll_up
    LDA vdu_status : AND #VDU_WINDOW : BEQ start_a_row_later
    LDY window_top : LDA #1 : BNE scroll_window
.scroll_down
    LDA vdu_status : AND #VDU_WINDOW : BEQ start_a_row_earlier
    LDY window_bottom : LDA #LO(-1)
.scroll_window
{
    STA glyph                       \ the step from each row to the one that replaces it
.row
    CPY cursor_y : BEQ clear_row
    LDX window_left : JSR locate
    LDA cell : STA other_cell : LDA cell + 1 : STA other_cell + 1
    TYA : CLC : ADC glyph : PHA : TAY
    JSR locate
.character
    LDY bytes_per_character : DEY
.byte
    LDA (cell), Y : STA (other_cell), Y
    DEY : BPL byte
    TXA : PHA
    LDX #cell : JSR next_cell
    LDX #other_cell : JSR next_cell
    PLA : TAX
    CPX window_right : INX : BCC character
    PLA : TAY
    JMP row
}

.start_a_row_later
    CLC
    LDA screen_start : ADC bytes_per_row : TAX
    LDA screen_start + 1 : ADC bytes_per_row + 1
    BPL start_moved
    SEC : SBC screen_pages : BPL start_moved
.start_a_row_earlier
    SEC
    LDA screen_start : SBC bytes_per_row : TAX
    LDA screen_start + 1 : SBC bytes_per_row + 1
    CMP screen_base_page : BCS start_moved
    ADC screen_pages
.start_moved
    JSR set_screen_start
    LDY cursor_y

\ Clears the window's part of row Y.
.clear_row
{
    LDX window_left : JSR locate
.character
    LDA background
    LDY bytes_per_character : DEY
.byte
    STA (cell), Y
    DEY : BPL byte
    TXA : PHA
    LDX #cell : JSR next_cell
    PLA : TAX
    CPX window_right : INX : BCC character
    RTS
}

.clear_text
{
    LDA vdu_status : AND #VDU_WINDOW : BEQ clear_screen
    LDY window_top
.row
    STY cursor_y : JSR clear_row
    LDY cursor_y : CPY window_bottom : INY : BCC row
    JMP home
}

.clear_screen
    LDX #0 : LDA screen_base_page : JSR set_screen_start
    \ Enter the list of stores at the screen's first page.
    LDA screen_base_page : SEC : SBC #&30 : STA scratch
    ASL A : ADC scratch : STA scratch
    LDA #HI(clear_pages) : STA scratch + 1
    LDX #0 : LDA background
    JMP (scratch)
ALIGN 256
.clear_pages
    FOR page, &30, &7F : STA page * 256, X : NEXT
    INX : BEQ P% + 5 : JMP (scratch)
    JMP home

\ Moves the pointer at zero page address X on by one character.
.next_cell
    CLC : LDA 0, X : ADC bytes_per_character : STA 0, X
    LDA 1, X : ADC #0
    BPL P% + 6 : SEC : SBC screen_pages
    STA 1, X
    RTS

.locate_cursor
    LDX cursor_x : LDY cursor_y

\ Points `cell` at column X of row Y, and keeps both.
.locate
{
    \ A row is ten characters times a power of two. Count characters, then scale to bytes.
    LDA #0 : STA cell + 1
    STY cell : TYA : ASL A : ASL A : ADC cell : ASL A : ROL cell + 1 : STA cell
    STX scratch : LDX mode
    LDA last_columns, X
.widen
    ASL cell : ROL cell + 1
    LSR A : CMP #10 : BCS widen
    LDX scratch
    TXA : ADC cell : STA cell : BCC P% + 4 : INC cell + 1
    LDA bytes_per_character
.scale
    LSR A : BEQ offset
    ASL cell : ROL cell + 1
    JMP scale
.offset
    CLC : LDA cell : ADC screen_start : STA cell
    LDA cell + 1 : ADC screen_start + 1
    BPL P% + 6 : SEC : SBC screen_pages
    STA cell + 1
    RTS
}

\ Points `glyph` at the eight bytes of character A, and gives its group of 32 in X.
.find_glyph
{
    PHA
    ASL A : ASL A : ASL A : STA glyph
    PLA : LSR A : LSR A : LSR A : LSR A : LSR A : TAX
    LDA font_in_ram : AND single_bits, X : BNE soft
    TXA : CLC : ADC #HI(FONT) - 1 : BNE found
.soft
    LDA font_pages, X
.found
    STA glyph + 1
    RTS
}

.single_bits
    EQUB &80, &40, &20, &10, &08, &04, &02, &01

.define_character
{
    JSR find_glyph
    LDA font_in_ram : AND single_bits, X : BNE store
    \ The first change to a group of 32 copies it out of ROM.
    LDA font_in_ram : ORA single_bits, X : STA font_in_ram
    LDA glyph + 1 : STA scratch + 1
    LDA font_pages, X : STA glyph + 1 : STA other_cell + 1
    LDY #0 : STY scratch : STY other_cell
.copy
    LDA (scratch), Y : STA (other_cell), Y
    INY : BNE copy
.store
    LDY #7
.row
    LDA queue_end - 8, Y : STA (glyph), Y
    DEY : BPL row
    RTS
}

\ OSBYTE 20: returns X groups of 32 characters a page of their own, above the first free page.
.explode_font
{
    STX font_explosion
    LDA #&0F : STA font_in_ram
    LDA first_free_page : STA user_page
    LDY #0
.group
    LDA #HI(SOFT_FONT)
    CPY font_explosion : BCS P% + 8 : LDA user_page : INC user_page
    LDX order, Y : STA font_pages, X
    INY : CPY #6 : BNE group
    LDA #HI(SOFT_FONT) : STA font_pages + 4
    LDX #&FF : LDY user_page
    RTS
.order
    EQUB 5, 6, 7, 1, 2, 3
}

\ Draws character A at the cursor.
.draw_character
{
    PHA : JSR locate_cursor : PLA
    LDX last_colour : BEQ teletext
    JSR find_glyph
    LDY #7
.row
    LDA (glyph), Y : STA scratch
.byte
    \ Take as many of the glyph's pixels as a byte holds.
    LDA scratch : LDX last_colour : CPX #3 : BCC colour : BEQ four_pixels
    LDA #0 : ASL scratch : ROL A : ASL scratch : ROL A
    TAX : LDA two_pixel_masks, X : JMP colour
.four_pixels
    AND #&F0 : STA scratch + 1 : LSR A : LSR A : LSR A : LSR A : ORA scratch + 1
    ASL scratch : ASL scratch : ASL scratch : ASL scratch
.colour
    STA scratch + 1
    LDA foreground : EOR background : AND scratch + 1 : EOR background
    STA (cell), Y
    TYA : CLC : ADC #8 : TAY
    CPY bytes_per_character : BCC byte
    AND #7 : TAY
    DEY : BPL row
    RTS
.teletext
    LDY #0 : JSR to_teletext : STA (cell), Y
    RTS
.two_pixel_masks
    EQUB &00, &55, &AA, &FF
}

\ Teletext swaps the codes of three characters round. Two more calls undo one.
.to_teletext
{
    LDX #2
.try
    CMP cycle, X : BEQ found
    DEX : BPL try
    RTS
.found
    LDA cycle + 1, X
    RTS
.cycle
    EQUB "#_`#"
}

\ OSBYTE 135: returns the character at the cursor in X, or 0 if none matches, and the mode in Y.
.read_screen
{
    JSR locate_cursor
    LDY #0 : LDA last_colour : BNE pixels
    LDA (cell), Y : JSR to_teletext : JSR to_teletext
    JMP found
.pixels
    LDY #7
.row
    LDX last_colour : LDA leftmost_pixel, X : STA scratch
.pixel
    LDA (cell), Y : EOR background : AND scratch
    CMP #1 : ROL scratch + 1
    LSR scratch : BCC pixel
    LDA leftmost_pixel, X : STA scratch
    TYA : CLC : ADC #8 : TAY
    CPY bytes_per_character : BCC pixel
    AND #7 : TAY
    LDA scratch + 1 : STA character_bits, Y
    DEY : BPL row
    LDA #' '
.candidate
    STA scratch : JSR find_glyph
    LDY #7
.compare
    LDA (glyph), Y : CMP character_bits, Y : BNE different
    DEY : BPL compare
    LDA scratch : BNE found
.different
    INC scratch : LDA scratch : BNE candidate
.found
    TAX : LDY mode
    RTS
.leftmost_pixel                     \ by the last colour
    EQUB 0, &80, 0, &88 : SKIP 11 : EQUB &AA
}
