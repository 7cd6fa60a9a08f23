\ The hardest everyday case for the video: mode 2, all of it rewritten as fast as the CPU can,
\ with the operating system's interrupts running.

ORG &1900
.start
    LDA #22 : JSR &FFEE : LDA #2 : JSR &FFEE
    LDY #0 : STY &70
.screen
    LDX #&30
    INC &72
.page
    STX &71
.byte
    TYA : EOR &72 : STA (&70), Y
    INY : BNE byte
    INX : BPL page
    JMP screen
