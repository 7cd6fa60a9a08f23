\ Runs once: sets the screen up, draws the dashboard, and loads all that the title needs.

CRTC_ADDRESS = &FE00 : CRTC_DATA = &FE01
CLOSE_EXEC_FILE = 119

.loader
    LDA #CLOSE_EXEC_FILE : JSR OSBYTE   \ !BOOT's buffer is where the resident code goes
    LDA #22 : JSR OSWRCH
    LDA #4 : JSR OSWRCH
    JSR resize_screen
    LDA #0 : STA frames : STA voyages : STA last_key : STA tour_step
    OBEY load_common
    OBEY load_resident
    JSR install_handler
    SHOW dashboard
    OBEY load_docked
    POINT WRCHV, PRINT_CHARACTER
    POINT BRKV, ON_ERROR
    JMP START

.load_common    EQUS "LOAD COMMON", 13
.load_resident  EQUS "LOAD RESIDE", 13
.load_docked    EQUS "LOAD T.CODE", 13

\ Any other interrupt could hold up the timer's, so the rest are turned off.
.install_handler
    SEI
    LDA #&7F : STA USER_IER : STA IER : STA IFR
    LDA #ENABLE + T1_BIT + VSYNC_BIT : STA IER
    LDA #&FF : STA T1_HIGH          \ keeps the timer quiet until the first vsync
    POINT IRQ1V, IRQ1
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

.dashboard
    INK INK_YELLOW
    BOX 0, 192, 254, 247 : LINE 56, 192, 56, 247 : LINE 198, 192, 198, 247
    FOR row, 0, 5
        y = 198 + 8 * row
        INK INK_RED : LINE 6, y + 4, 50, y + 4 : LINE 204, y + 4, 248, y + 4
        FOR thickness, 0, 2
            INK INK_GREEN : LINE 6, y + thickness, 50 - 2 * (row * 7 MOD 16), y + thickness
            INK INK_YELLOW : LINE 204, y + thickness, 214 + 2 * (row * 11 MOD 18), y + thickness
        NEXT
    NEXT
    INK INK_RED
    ARC 127, 220, 62, 22, 0, 0, 360, 32 : ARC 127, 220, 32, 11, 0, 0, 360, 20
    LINE 66, 220, 188, 220 : LINE 127, 198, 127, 242
    INK INK_GREEN
    LINE 127, 220, 92, 202 : LINE 127, 220, 162, 202
    INK INK_YELLOW
    LINE 108, 214, 108, 204 : BOX 108, 204, 110, 205
    EQUB DO_END
