\ The built-in operating system of the Electron.

JAM = &02
OS_NAME = "OS 1.00" : OS_VERSION = 0 : INKEY_VERSION = 1
HAS_SOUND_CHIP = FALSE
IRQ_ENTRY = &DAE7 : DEFAULT_IRQ1 = &DC93 : DEFAULTS = &D845 : KERNEL = &E700

ULA_INTERRUPTS = &FE00 : ULA_START_LOW = &FE02 : ULA_START_HIGH = &FE03
ULA_PAGING = &FE05 : ULA_CONTROL = &FE07 : ULA_PALETTE = &FE08

DISPLAY_END = &04 : REAL_TIME = &08                 \ in ULA_INTERRUPTS
CLEAR_DISPLAY_END = &10 : CLEAR_REAL_TIME = &20     \ in ULA_PAGING
KEYBOARD_PAGE = 8 : BASIC_SLOT = 11 : DFS_SLOT = 15
rom_types = &2A0

\ The registers cannot be read, so these hold what was written.
scans_keyboard = &242
enabled_interrupts = &25B
control_copy = &282

polling_semaphore = &249
USER_PAGE = &0E                     \ the filing system takes no RAM, like those in cartridges

\ The calls that do nothing are a Plus 1's, and return with no error when none is fitted.
MACRO MODEL_CALLS
    CALL 2, do_nothing : CALL 7, do_nothing : CALL 8, do_nothing
    CALL 16, do_nothing : CALL 17, do_nothing : CALL 24, do_nothing : CALL 156, do_nothing
    CALL 22, start_polling
    CALL 23, stop_polling
    CALL 115, blank_palette
    CALL 116, flush_all_sound
    CALL 137, switch_motor
    CALL 154, do_nothing
    CALL 155, do_nothing
ENDMACRO
MACRO MODEL_WORDS
ENDMACRO

INCLUDE "shared.asm"

ORG &FFA2 : RTS                     \ where its unused vectors lead

ORG &E100
INCLUDE "electron/ula.asm"
INCLUDE "electron/tone.asm"
INCLUDE "electron/video.asm"
