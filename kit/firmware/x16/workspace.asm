\ The KERNAL's variables. They are where release 49 has them, since programs and the libraries of
\ cc65 and Prog8 use many of them directly, and count on the rest of memory being left alone.

ram_bank = &00
rom_bank = &01

ORG &0002 : .r0
ORG &0004 : .r1
ORG &0006 : .r2
ORG &000A : .r4
ORG &001E : .r14
ORG &0020 : .r15
ORG &0080 : .source
ORG &0082 : .target
ORG &0086 : .count
ORG &0088 : .load_address
ORG &008A : .name_address
ORG &00C3 : .fac
ORG &00CA : .arg
ORG &00D1 : .fac_rounding
ORG &00D4 : .line_number

ORG &0251 : .callers_bank
ORG &0257 : .memory_bottom EQUW &0800
.memory_top EQUW &9F00
.bank_count EQUB 64
ORG &0261 : .screen_mode
ORG &0263 : .line_row  \ the first row of the logical line that the cursor is in
ORG &0264 : .pixel_cursor
ORG &0269 : .file_numbers  \ of the open files, in three tables of ten
ORG &0273 : .file_devices
ORG &027D : .file_secondaries
ORG &0287 : .status EQUB &40
ORG &028A : .file_count EQUB 0
ORG &028B : .input_device EQUB KEYBOARD
.output_device EQUB SCREEN
.messages
ORG &028F : .name_length EQUB 0
.logical_file EQUB 1
.secondary EQUB &60
.device EQUB 8
.save_address

\ The stack has A, the flags, and the bank that was in.
MACRO call_in_bank bank
    STA bank : PLA : PLP
    JSR far_jump
    PHP : PHA : PHX : TSX
    LDA &0104,X : STA bank
    LDA &0103,X : STA &0104,X
    PLX : PLA : PLP : PLP : RTS
ENDMACRO

ORG &02C4
.call_in_rom
    call_in_bank rom_bank
.far_jump
    JMP 0
ORG &02E4 : .driver  \ the vectors of the FB_ calls

ORG &0314
.CINV EQUW default_handler
.CBINV EQUW trap_break
.NMINV EQUW trap_break
.IOPEN EQUW trap_open
.ICLOSE EQUW trap_close
.ICHKIN EQUW trap_choose_input
.ICKOUT EQUW trap_choose_output
.ICLRCH EQUW clear_channels
.IBASIN EQUW read_character
.IBSOUT EQUW trap_print
.ISTOP EQUW check_stop
.IGETIN EQUW get_key
.ICLALL EQUW forget_files
.KEYHDL EQUW do_nothing
.ILOAD EQUW trap_load
.ISAVE EQUW trap_save
.vectors_end

ORG &036A : .line_starts  \ a bit for each row, which is clear if it continues the row above
ORG &0372 : .characters  \ the character set's number, and $40 in ISO mode
ORG &0373 : .colour_under_cursor
ORG &0376 : .colour
ORG &0377 : .reversed
ORG &0378 : .input_end
ORG &0379 : .input_row
ORG &037A : .input_column
ORG &037B : .cursor_is_off
ORG &037C : .blink_count
ORG &037D : .code_under_cursor
ORG &037E : .cursor_is_drawn
ORG &037F : .has_input
ORG &0380 : .column  \ counted from the start of the logical line
ORG &0381 : .in_quotes
ORG &0382 : .last_column
ORG &0383 : .row
ORG &0385 : .inserts
ORG &0386 : .columns
ORG &0387 : .rows
ORG &038A : .is_verbatim
ORG &03B2 : .stash_pointer

\ In RAM bank 0.
ORG &A670 : .layout_name
ORG &A800 : .keys
ORG &A80A : .key_count
ORG &A80B : .stop_is_down
ORG &A80C : .modifiers
ORG &A80D : .iso_cursor
ORG &A80E : .function_keys
ORG &A874 : .fetched_key
ORG &A876 : .packet  \ from the mouse
ORG &A87E : .keyboard_lights
ORG &A885 : .mouse_mode
ORG &A886 : .mouse_limits  \ each of these has X and Y
ORG &A88A : .mouse_counts
ORG &A88E : .mouse_buttons
ORG &A892 : .pointer_offset
ORG &A897 : .joysticks  \ three bytes for each of five, as joystick_get gives them
ORG &A8A6 : .joystick_keys
ORG &A8B4 : .jiffies  \ high byte first

\ These are in RAM bank 0 too, but not where release 49 has them, or not in the same form.
ORG &A8B7 : .font
ORG &A8B9 : .text_style
ORG &A8BA : .last_width
ORG &A8BB : .stroke
ORG &A8BC : .fill
ORG &A8BD : .background
ORG &A8BE : .window
ORG &A8C6 : .console_place
ORG &A8CA : .image_height
ORG &A8CB : .word_length
ORG &A8CC : .random_seed
ORG &A8D0 : .mouse  \ in pixels
ORG &A8D4 : .word
ORG &A924 : .line_length
ORG &A925 : .line_is_whole
ORG &A926 : .console_line

\ Python keeps these in ROM, where no program can change them.
ORG &F000
.controller EQUB &FF, &FF
.has_key EQUB 0
.has_packet EQUB 0
.delay EQUW 0
.first_vectors SKIP vectors_end - CINV
