\ The built-in operating system of the Atari 800XL. It keeps the documented entry points, vectors
\ and workspace. The code is nearly all in one place, so that a program in the RAM under the ROM
\ seldom shares its addresses.

\ A JAM opcode stops the emulator. At a label that starts with `trap_`, `services.py` then does the
\ work. At one that starts with `unsupported_`, the run ends with the name of the missing call.
JAM = &02

INCLUDE "workspace.asm"

\ CIO goes to a handler by an RTS, so each of these is one less than the routine's address.
MACRO handler open, close, get, put, status, special
    EQUW open - 1, close - 1, get - 1, put - 1, status - 1, special - 1
    JMP succeed : EQUB 0
ENDMACRO

MACRO absent device
    handler device, device, device, device, device, device
ENDMACRO

MACRO absent_entry
    EQUB JAM, JAM, JAM
ENDMACRO

ORG &E400
.EDITRV handler xl_open_editor, succeed, editor_get, editor_put, succeed, no_function
.SCRENV handler open_screen, succeed, trap_screen_get, screen_put, succeed, trap_draw
.KEYBDV handler succeed, succeed, keyboard_get, no_function, succeed, no_function
.PRINTV absent unsupported_printer
.CASETV absent unsupported_cassette

.DISKIV JMP initialise_disk
.DSKINV JMP disk_command
.CIOV JMP central_io
.SIOV JMP serial_io
.SETVBV JMP set_vector
.SYSVBV JMP vertical_blank
.XITVBV JMP leave_vertical_blank
.SIOINV JMP initialise_serial
.SENDEV JMP enable_sending
.INTINV JMP initialise_interrupts
.CIOINV JMP close_all
.BLKBDV JMP finished
.WARMSV JMP warm_start
.COLDSV JMP cold_start
.unsupported_RBLOKV absent_entry
.unsupported_CSOPIV absent_entry
.unsupported_PUPDIV absent_entry
.unsupported_SLFTSV absent_entry
.PHENTV JMP add_handler
.unsupported_PHUNLV absent_entry
.unsupported_PHINIV absent_entry
ASSERT CIOV = &E456, P% = &E48F

\ Programs call the RTS that the real ROM has here, to do nothing.
ORG &E4C0
.do_nothing RTS
.unsupported_printer EQUB JAM
.unsupported_cassette EQUB JAM

INCLUDE "nmi.asm"
INCLUDE "irq.asm"
INCLUDE "reset.asm"
INCLUDE "cio.asm"
INCLUDE "devices.asm"
INCLUDE "../basic/driver.asm"
INCLUDE "../basic/atari/user_call.asm"
INCLUDE "vertical_blank.asm"
INCLUDE "xl_addresses.asm"

\ Programs read these to learn that this is an XL's system.
ORG &FFF1 : EQUB 2
ORG &FFF7 : EQUB 2
ORG &FFFA : EQUW nmi, reset, irq
