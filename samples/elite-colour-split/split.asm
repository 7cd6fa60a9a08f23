\ The colour Elite's split screen: a four-colour view of 256 x 192 in mode 1, above an eight-colour
\ dashboard of 128 x 56 in mode 2. It lives in the Master's shadow RAM.
\
\ Only the Video ULA changes: to mode 1 at vsync, and to mode 2 when a timer that vsync started runs
\ out. Change T1 and save, to see the split move.

CPU 1                       \ the 65C12

T1 =? 14650                 \ microseconds from the end of vsync to the split
INTERLACE =? 0

SCREEN = &4000              \ 31 rows of 512 bytes
DASHBOARD = 192             \ its first line

OSWRCH = &FFEE : OSWORD = &FFF1 : OSBYTE = &FFF4
IRQ1V = &0204
SAVED_A = &FC               \ where the operating system puts A before it calls IRQ1V

CRTC_ADDRESS = &FE00 : CRTC_DATA = &FE01
ULA_CONTROL = &FE20 : ULA_PALETTE = &FE21
MODE_1 = &18 : MODE_2 = &14
BLACK = 0 : RED = 1 : GREEN = 2 : YELLOW = 3 : BLUE = 4 : MAGENTA = 5 : CYAN = 6 : WHITE = 7

T1_LOW = &FE44 : T1_HIGH = &FE45
IFR = &FE4D : IER = &FE4E : USER_IER = &FE6E
VSYNC_BIT = &02 : T1_BIT = &40 : ENABLE = &80

\ In mode 1, each colour has four palette entries: its first, and those 1, 4 and 5 after it. In
\ mode 2, a pixel names an entry. So the dashboard shares the view's four colours, and borrows
\ four entries for the rest. That leaves the split only four to write.
BLACK_ENTRY = 0 : RED_ENTRY = 2 : YELLOW_ENTRY = 8 : CYAN_ENTRY = 10
GREEN_ENTRY = 1 : BLUE_ENTRY = 4 : MAGENTA_ENTRY = 5 : WHITE_ENTRY = 3

\ The ULA stores colours inverted.
MACRO PALETTE entry, colour
    LDA #entry * 16 + (colour EOR 7) : STA ULA_PALETTE
ENDMACRO

MACRO VIEW_COLOUR first, colour
    PALETTE first, colour : PALETTE first + 1, colour
    PALETTE first + 4, colour : PALETTE first + 5, colour
ENDMACRO

ORG &70
.frames     SKIP 1

ORG &0E00
GUARD &3000                 \ from here up, the shadow screen covers main RAM

.start
    LDA #22 : JSR OSWRCH
    LDA #128 + 1 : JSR OSWRCH       \ mode 1, in shadow RAM
    LDA #108 : LDX #1 : JSR OSBYTE  \ lets our own code reach it
    VIEW_COLOUR YELLOW_ENTRY, YELLOW
    VIEW_COLOUR CYAN_ENTRY, CYAN
    JSR resize_screen
    LDA #0 : STA frames : JSR install_handler
    JSR draw_scene
.idle
    LDA frames
.wait_for_vsync
    CMP frames : BEQ wait_for_vsync
    JSR fly                 \ all of it before the beam reaches line 0, so nothing flickers
    BRA idle


.IRQ1
    BIT IFR : BVC vsync     \ V is T1's flag

\ Lines 191 and 192 are both in use, so the writes go in the 64 clocks between them.
.timer
    LDA #MODE_2 : STA ULA_CONTROL
    PALETTE GREEN_ENTRY, GREEN
    PALETTE BLUE_ENTRY, BLUE
    PALETTE MAGENTA_ENTRY, MAGENTA
    PALETTE WHITE_ENTRY, WHITE
    LDA T1_LOW              \ acknowledges the timer
    LDA SAVED_A
    RTI

.vsync
    LDA #LO(T1) : STA T1_LOW
    LDA #HI(T1) : STA T1_HIGH       \ starts the timer
    LDA #MODE_1 : STA ULA_CONTROL
    PALETTE GREEN_ENTRY, BLACK
    PALETTE BLUE_ENTRY, BLACK
    PALETTE MAGENTA_ENTRY, BLACK
    PALETTE WHITE_ENTRY, RED
    INC frames
    LDA #VSYNC_BIT : STA IFR        \ acknowledges vsync
    LDA SAVED_A
    RTI


\ Any other interrupt could hold up the timer's, so the rest are turned off.
.install_handler
    SEI
    LDA #&7F : STA USER_IER : STA IER
    LDA #&FF : STA T1_HIGH          \ keeps the timer quiet until the first vsync
    LDA #&7F : STA IFR
    LDA #ENABLE + T1_BIT + VSYNC_BIT : STA IER
    LDA #LO(IRQ1) : STA IRQ1V
    LDA #HI(IRQ1) : STA IRQ1V + 1
    CLI
    RTS

.resize_screen
{
    LDX #0
.register
    LDA settings, X : STA CRTC_ADDRESS
    LDA settings + 1, X : STA CRTC_DATA
    INX : INX
    CPX #settings_end - settings : BNE register
    RTS
.settings
    EQUB 1, 64              \ columns
    EQUB 2, 90              \ hsync, to centre them
    EQUB 6, 31              \ rows
    EQUB 7, 34              \ vsync's row, from which T1 is reckoned
    EQUB 8, INTERLACE
    EQUB 10, 32             \ no cursor
    EQUB 12, HI(SCREEN / 8)
    EQUB 13, LO(SCREEN / 8)
.settings_end
}

INCLUDE "draw.asm"
INCLUDE "flight.asm"
INCLUDE "scene.asm"

.end
SAVE "COLOUR", start, end
