\ What VIMIRQ leads to by default. Each handler is entered with A pushed, and ends PLA : RTI.

BREAK_FLAG = &10
SERIAL_DONE = &08
PAUSE_KEY = &9F : HELP_KEY = &11 : WITHOUT_MODIFIERS = &3F
DEBOUNCE_FRAMES = 3

\ POKEY forgets a request when its bit of IRQEN is cleared.
MACRO acknowledge source, vector
    LDA #source EOR &FF : AND POKMSK : STA IRQEN
    LDA POKMSK : STA IRQEN
    JMP (vector)
ENDMACRO

MACRO poll source, vector
    LDA #source : BIT IRQST : BNE not_this
    acknowledge source, vector
.not_this
ENDMACRO

\ Reading the port is what acknowledges the PIA.
MACRO poll_port control, port, vector
    BIT control : BPL not_this
    LDA port
    JMP (vector)
.not_this
ENDMACRO

.dispatch_irq
{
    PHA
    poll &20, VSERIN
    poll &10, VSEROR
    \ This one bit of IRQST shows even when it is not enabled.
    LDA POKMSK : AND #SERIAL_DONE : BEQ timers
    poll SERIAL_DONE, VSEROC
.timers
    poll &01, VTIMR1
    poll &02, VTIMR2
    poll &04, VTIMR4
    poll &40, VKEYBD
    poll &80, BRKKY
    poll_port PACTL, PORTA, VPRCED
    poll_port PBCTL, PORTB, VINTER
    TXA : PHA
    TSX : LDA STACK + 3,X : AND #BREAK_FLAG : CMP #BREAK_FLAG
    PLA : TAX
    BCC unexplained
    JMP (VBREAK)
.unexplained
    PLA : RTI
}

.trap_break EQUB JAM

.key_pressed
{
    LDA KBCODE : CMP CH1 : BNE fresh
    LDA KEYDEL : BNE ignored  \ the same key has bounced
.fresh
    LDA KEYDIS : BNE ignored
    LDA KBCODE : CMP #PAUSE_KEY : BEQ pause
    AND #WITHOUT_MODIFIERS : CMP #HELP_KEY : BEQ help
    LDA KBCODE : STA CH : STA CH1
    LDA KRPDEL : STA SRTIMR
.taken
    LDA #DEBOUNCE_FRAMES : STA KEYDEL
    LDA #0 : STA ATRACT
.ignored
    PLA : RTI
.pause
    LDA SSFLAG : EOR #&FF : STA SSFLAG
    JMP taken
.help
    LDA KBCODE : STA HELPFG
    JMP taken
}

.break_pressed
    LDA #0 : STA BRKKEY : STA SSFLAG : STA CRSINH : STA ATRACT
    PLA : RTI
