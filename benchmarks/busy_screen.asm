\ The hardest everyday case for the video: mode 2, all of it rewritten as fast as the CPU can,
\ with the operating system's interrupts running.

MODE =? 2                   \ from 128 up, the Master's shadow screen is shown and written

ORG &1900
.start
    LDA #22 : JSR &FFEE : LDA #MODE : JSR &FFEE
    IF MODE >= 128 : LDA #108 : LDX #1 : JSR &FFF4 : ENDIF
    LDY #0 : STY &70
.screen
    IF MODE = 7 : LDX #&7C : ELSE : LDX #&30 : ENDIF
    INC &72
.page
    STX &71
.byte
    TYA : EOR &72 : STA (&70), Y
    INY : BNE byte
    INX : BPL page
    JMP screen
