\ Elite's split screen: a monochrome view of 256 x 192 above a four-colour dashboard of 128 x 56.
\
\ The CRTC is set up once. Only the Video ULA changes: to mode 4 at vsync, and to mode 5 when a
\ timer that vsync started runs out. Change T1 and save, to see the split move.

T1 =? 14622                 \ microseconds from the end of vsync to the split

SCREEN = &6000              \ 31 rows of 256 bytes
DASHBOARD = 192             \ its first line. The line above is left blank, to hide the switch.

OSWRCH = &FFEE : OSWORD = &FFF1
IRQ1V = &0204
SAVED_A = &FC               \ where the operating system puts A before it calls IRQ1V

CRTC_ADDRESS = &FE00 : CRTC_DATA = &FE01
ULA_CONTROL = &FE20 : ULA_PALETTE = &FE21
MODE_4 = &88 : MODE_5 = &C4
BLACK = 0 : RED = 1 : GREEN = 2 : YELLOW = 3 : WHITE = 7

T1_LOW = &FE44 : T1_HIGH = &FE45
IFR = &FE4D : IER = &FE4E : USER_IER = &FE6E
VSYNC_BIT = &02 : T1_BIT = &40 : ENABLE = &80

ORG &70
.frames     SKIP 1

ORG &1900
GUARD &5800

.start
    LDA #22 : JSR OSWRCH
    LDA #4 : JSR OSWRCH
    JSR resize_screen
    LDA #0 : STA frames : JSR install_handler
    JSR draw_scene
    JSR show_stars
.idle
    LDA frames
.wait_for_vsync
    CMP frames : BEQ wait_for_vsync
    JSR fly                 \ all of it before the beam reaches line 0, so nothing flickers
    JMP idle


\ Gives four palette entries one colour. The ULA stores colours inverted.
MACRO COLOUR first_entry, colour
    LDA #(first_entry + 0) * 16 + (colour EOR 7) : STA ULA_PALETTE
    LDA #(first_entry + 1) * 16 + (colour EOR 7) : STA ULA_PALETTE
    LDA #(first_entry + 4) * 16 + (colour EOR 7) : STA ULA_PALETTE
    LDA #(first_entry + 5) * 16 + (colour EOR 7) : STA ULA_PALETTE
ENDMACRO

.IRQ1
    LDA IFR
    AND #VSYNC_BIT : BNE vsync
    BIT IFR : BVC return    \ V is T1's flag

\ The two interlaced fields get here half a line apart, and in both the whole switch has to fall
\ between line 190's last pixel and line 192's first. A loop over the palette would be too slow.
\ Entries 0, 1, 4 and 5 are black in both modes.
.timer
    LDA #MODE_5 : STA ULA_CONTROL
    COLOUR 2, RED
    COLOUR 8, YELLOW
    COLOUR 10, GREEN
    LDA T1_LOW              \ acknowledges the timer
.return
    LDA SAVED_A
    RTI

.vsync
    LDA #LO(T1) : STA T1_LOW
    LDA #HI(T1) : STA T1_HIGH       \ starts the timer
    LDA #MODE_4 : STA ULA_CONTROL
    COLOUR 2, BLACK
    COLOUR 8, WHITE
    COLOUR 10, WHITE
    INC frames
    LDA #VSYNC_BIT : STA IFR        \ acknowledges vsync
    LDA SAVED_A
    RTI


\ Any other interrupt could hold up the timer's, so the rest are turned off.
.install_handler
    SEI
    LDA #&7F : STA USER_IER : STA IER : STA IFR
    LDA #ENABLE + T1_BIT + VSYNC_BIT : STA IER
    LDA #&FF : STA T1_HIGH          \ keeps the timer quiet until the first vsync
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
    EQUB 1, 32              \ columns
    EQUB 2, 45              \ hsync, to centre them
    EQUB 6, 31              \ rows
    EQUB 7, 34              \ vsync's row, from which T1 is reckoned
    EQUB 8, 1               \ interlace, as at power-on
    EQUB 10, 32             \ no cursor
    EQUB 12, HI(SCREEN / 8)
    EQUB 13, LO(SCREEN / 8)
.settings_end
}

INCLUDE "draw.asm"
INCLUDE "flight.asm"
INCLUDE "scene.asm"

.end
SAVE "SPLIT", start, end
