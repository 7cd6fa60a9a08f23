\ The built-in operating system of the Model B.

JAM = &02
OS_NAME = "OS 1.20" : OS_VERSION = 1 : INKEY_VERSION = &FF
KEY_COLUMNS = 10
rom_types = &2A1 : BASIC_SLOT = 15 : DFS_SLOT = 14

\ These are at MOS 1.20's addresses, which some programs assume.
IRQ_ENTRY = &DC1C : DEFAULT_IRQ1 = &DC93 : DEFAULTS = &D940

\ The calls that only some models have, as entries in OSBYTE's table and OSWORD's.
INCLUDE "bbc/calls.asm"
MACRO MODEL_CALLS
    BBC_CALLS
ENDMACRO
MACRO MODEL_WORDS
ENDMACRO

INCLUDE "bbc/registers.asm"
INCLUDE "shared.asm"

INCLUDE "bbc/tables.asm"
INCLUDE "bbc/entries.asm"

ORG &F100
INCLUDE "bbc/ports.asm"
INCLUDE "bbc/via.asm"
INCLUDE "bbc/sound_chip.asm"
INCLUDE "bbc/video.asm"

start_hardware = start_vias : program_mode = point_at_row_table

\ Returns the mode that a program gets if it asks for mode A.
.choose_mode
    AND #7
    RTS
