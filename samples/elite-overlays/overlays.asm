\ Elite's disc overlays: two programs that take turns at one address, under one interrupt handler.
\
\   &0900   COMMON: drawing, text and keys
\   &0E00   the disc's catalogue, and in flight the stardust
\   &1100   RESIDE: the split screen, the catalogue's reload, and the last-resort break handler
\   &11E3   T.CODE while docked, or D.CODE in flight
\   &5600   D.SHIPA or D.SHIPB
\   &6000   the screen

RELOAD =? TRUE              \ FALSE leaves out the catalogue's reload
TOUR =? FALSE               \ TRUE presses the keys for you: launch, die, launch and dock

COMMON = &0900 : CATALOGUE = &0E00 : RESIDENT = &1100 : OVERLAY = &11E3
LOADER = &4000 : SHIP = &5600 : SCREEN = &6000 : DASHBOARD = 192

OSWRCH = &FFEE : OSWORD = &FFF1 : OSBYTE = &FFF4 : OSCLI = &FFF7
BRKV = &0202 : IRQ1V = &0204 : WRCHV = &020E
ERROR_POINTER = &FD         \ to an error's number, which its message follows

KEY_D = &32 : KEY_R = &33 : KEY_S = &51 : KEY_H = &54 : KEY_L = &56
KEY_SPACE = &62 : KEY_ESCAPE = &70 : NO_KEY = &FF

\ What outlives a swap.
frames = &70 : voyages = &71 : last_key = &8A : tour_step = &8B

MACRO POINT vector, address
    LDA #LO(address) : STA vector
    LDA #HI(address) : STA vector + 1
ENDMACRO

MACRO OBEY command
    LDX #LO(command) : LDY #HI(command) : JSR OSCLI
ENDMACRO

\ Both overlays start with this, so the vectors that point into it suit whichever is loaded.
START = OVERLAY + 3 : PRINT_CHARACTER = OVERLAY + 6 : ON_ERROR = OVERLAY + 11
MACRO JUMP_TABLE when_run, when_started, to_print, after_error
    JMP when_run
    JMP when_started
    JMP to_print
    EQUW IRQ1
    JMP after_error
ENDMACRO
AFTER_LOAD = OVERLAY + 21   \ past the table and one OBEY

INCLUDE "shapes.asm"

ORG LOADER
INCLUDE "loader.asm"
SAVE "LOADER", LOADER, P%

ORG COMMON
GUARD COMMON + &400
INCLUDE "console.asm"
INCLUDE "draw.asm"
SAVE "COMMON", COMMON, P%

ORG RESIDENT
GUARD OVERLAY
INCLUDE "resident.asm"
SAVE "RESIDE", RESIDENT, P%

\ CLEAR lets the same addresses be assembled again.
CLEAR OVERLAY, LOADER : ORG OVERLAY
INCLUDE "docked.asm"
SAVE "T.CODE", OVERLAY, P%

CLEAR OVERLAY, LOADER : ORG OVERLAY
INCLUDE "flight.asm"
INCLUDE "stardust.asm"
SAVE "D.CODE", OVERLAY, P%

INCLUDE "ships.asm"
