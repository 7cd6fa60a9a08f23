\ The built-in operating system of the Master 128.

CPU 1
JAM = &02                           \ a NOP to the 65C12, which the emulator stops at in ROM
OS_NAME = "OS 3.20" : OS_VERSION = 3 : INKEY_VERSION = &FD
KEY_COLUMNS = 13
rom_types = &2A1 : BASIC_SLOT = 12 : DFS_SLOT = 9

\ MOS 3.20 has its interrupt entry here. Only the VDU driver is below &E000, where RAM can cover it.
IRQ_ENTRY = &E59E : DEFAULT_IRQ1 = &E5FF : KERNEL = &E700

INCLUDE "bbc/calls.asm"
MACRO MODEL_CALLS
    BBC_CALLS
    CALL 22, start_polling
    CALL 23, stop_polling
    CALL 24, do_nothing
    CALL 25, reset_font
    CALL 68, find_sideways_ram
    CALL 69, find_sideways_data
    CALL 96, unsupported_OSBYTE     \ Terminal's
    CALL 107, choose_bus
    CALL 108, choose_accessed_screen
    CALL 109, do_nothing            \ there is only the one filing system to make permanent
    CALL 112, choose_driven_screen
    CALL 113, choose_shown_screen
    CALL 114, choose_shadow_modes
    CALL 161, trap_read_cmos
    CALL 162, trap_write_cmos
    CALL 164, unsupported_OSBYTE    \ checks a ROM's header
    CALL 165, read_cursor
    \ These are for ROMs to take, and come back with no error if none does.
    CALL 110, do_nothing : CALL 111, do_nothing : CALL 115, do_nothing : CALL 116, do_nothing
    CALL 163, do_nothing
ENDMACRO
MACRO MODEL_WORDS
    WORD 14, trap_master_word : WORD 15, trap_master_word
    FOR number, &70, &73 : WORD number, unsupported_OSWORD : NEXT   \ ADFS's
    WORD &42, trap_master_word : WORD &43, trap_master_word
ENDMACRO

INCLUDE "bbc/registers.asm"

ORG &E000
.BYTE_ENTRY JMP paged_osbyte
.WORD_ENTRY JMP paged_osword
.WRCH_ENTRY JMP paged_write_character
.entries_end

INCLUDE "shared.asm"

ORG entries_end
INCLUDE "master/paging.asm"
INCLUDE "master/shadow.asm"
INCLUDE "master/calls.asm"
INCLUDE "bbc/ports.asm"
INCLUDE "bbc/via.asm"
INCLUDE "bbc/sound_chip.asm"
INCLUDE "bbc/video.asm"

.start_hardware
    LDA #USER_PAGE : STA user_page : STZ polling_semaphore
    LDA #1 : STA shadow_is_optional : STA tv_interlace  \ as after *CONFIGURE TV 0,1
    STZ driven_screen : STZ shown_screen
    LDA #'0' : STA VARIABLES + &EE  \ the keypad's base
    LDA #&0F : STA &28E : STA &28F  \ the kind of processor, and the start-up options
    LDX #7
.place_font                         \ every character can be redefined, in the private RAM
    TXA : ORA #HI(PRIVATE_FONT) : STA font_pages, X
    DEX : BNE place_font
    JSR start_vias
    LDA #&CF : STA PORT_B_DIRECTION \ the top two bits drive the clock chip
    LDA #&40 : STA ACR              \ with no speech chip, T2 has no pulses to count
    LDA #&20 : STA IER
    RTS

INCLUDE "master/screen_access.asm"

\ The keypad's characters go in the gaps of the keyboard's table.
MACRO KEYPAD row, characters
    gap = key_characters + 16 * (row - 1) + 10
    CLEAR gap, gap + LEN(characters)
    ORG gap : EQUS characters
ENDMACRO
KEYPAD 1, "67"
KEYPAD 2, "89"
KEYPAD 3, "+-" + CHR$(13)
KEYPAD 4, "/" + CHR$(127) + "."
KEYPAD 5, "#*,"
KEYPAD 6, "013"
KEYPAD 7, "452"
