\ A split screen on a machine with no timer: mode 4 above line 192, and mode 5 from there down.
\
\ The nearest interrupt is the real-time clock's, on line 99. So the handler starts there and counts
\ its way down to the dashboard. Change TURNS and save, to see the split move.

TURNS =? 1165               \ of the wait, each 5 cycles of 1 MHz

SCREEN = &5800              \ 32 rows of 320 bytes, in both modes
DASHBOARD = 192             \ its first line. The line above is left blank, to hide the switch.

OSWRCH = &FFEE : IRQ1V = &0204
SAVED_A = &FC               \ where the operating system puts A before it calls IRQ1V
SELECTED_PAGE = &F4

ULA_INTERRUPTS = &FE00 : ULA_PAGING = &FE05 : ULA_CONTROL = &FE07 : ULA_PALETTE = &FE08
REAL_TIME = &08 : CLEAR_DISPLAY_END = &10 : CLEAR_REAL_TIME = &20
MODE_4 = 4 * 8 : MODE_5 = 5 * 8
BLACK = 0 : RED = 1 : GREEN = 2 : YELLOW = 3 : WHITE = 7

ORG &70
.saved_x    SKIP 1
.frames     SKIP 1

ORG &1900
GUARD SCREEN

.start
    LDA #22 : JSR OSWRCH
    LDA #4 : JSR OSWRCH
    JSR draw_scene
    SEI
    LDA #0 : STA frames
    LDA #CLEAR_DISPLAY_END + CLEAR_REAL_TIME : ORA SELECTED_PAGE : STA ULA_PAGING
    LDA #LO(irq) : STA IRQ1V
    LDA #HI(irq) : STA IRQ1V + 1
    CLI
.idle
    JMP idle


\ Two registers hold a bit for each gun of each colour, which is 1 to turn it off. Colour 0 is black.
\ Mode 4 uses what mode 5 calls colour 2.
MACRO COLOURS one, two, three
    red = (one AND 1) * 2 + (two AND 1) * 4 + (three AND 1) * 8
    green = (two AND 2) * 2 + (three AND 2) * 4
    blue = (one AND 4) * 8 + (two AND 4) * 16 + (three AND 4) * 32
    LDA #(green + blue) EOR &FF : STA ULA_PALETTE
    LDA #(red + (one AND 2) * 16) EOR &FF : STA ULA_PALETTE + 1
ENDMACRO

.irq
    LDA ULA_INTERRUPTS : AND #REAL_TIME : BEQ display_end

\ The interlaced fields get here half a line apart. In both, the switch has to fall between line
\ 190's last pixel and line 192's first.
.real_time
    STX saved_x
    LDX #LO(TURNS) : LDA #HI(TURNS - 1) : SEC
.wait
    DEX : BNE wait
    SBC #1 : BCS wait
.switch
    LDA #MODE_5 : STA ULA_CONTROL
    COLOURS RED, YELLOW, GREEN
    LDX saved_x
    LDA #CLEAR_REAL_TIME : ORA SELECTED_PAGE : STA ULA_PAGING
    LDA SAVED_A
    RTI

.display_end
    LDA #MODE_4 : STA ULA_CONTROL
    COLOURS BLACK, WHITE, BLACK
    INC frames
    LDA #CLEAR_DISPLAY_END : ORA SELECTED_PAGE : STA ULA_PAGING
    LDA SAVED_A
    RTI

\ A branch into another page takes a cycle more, which here would be a fifth of the wait.
ASSERT HI(wait) = HI(switch)

INCLUDE "scene.asm"

.end
SAVE "SPLIT", start, end
