\ What the sound system needs of the SN76489. X is a queue's number, and is kept.

SELECT_ATTENUATION = &10

\ Nothing to do, since each channel has a voice of its own.
.claim_voice
    RTS

\ A is from 0 for silence to 15.
.output_volume
    EOR #&0F : ORA #SELECT_ATTENUATION : ORA select_channel - FIRST_QUEUE, X

.write_sound_chip
    LDY #&FF : STY PORT_A_DIRECTION
    STA PORT_A
    LDA #LATCH_SOUND : STA PORT_B
    NOP : NOP : NOP : NOP : NOP     \ the chip takes 8 microseconds
    LDA #LATCH_SOUND + LATCH_SET : STA PORT_B
    RTS

\ The channels are tuned a count apart, so that two on one note beat and never cancel out.
.output_pitch
{
    CPX #FIRST_QUEUE : BEQ noise
    JSR split_pitch
    LDA periods_low, Y : PHA : LDA periods_high, Y
    LDY dispatch : STA dispatch
    PLA
.halve
    DEY : BMI tune
    LSR dispatch : ROR A : JMP halve
.tune
    CLC : ADC detuning - FIRST_QUEUE, X : BCC P% + 4 : INC dispatch
    PHA
    AND #&0F : ORA select_channel - FIRST_QUEUE, X : JSR write_sound_chip
    PLA
    FOR bit, 1, 4 : LSR dispatch : ROR A : NEXT
    JMP write_sound_chip
.noise
    AND #&0F : ORA select_channel
    JMP write_sound_chip
}

.select_channel
    EQUB &E0, &C0, &A0, &80
.detuning
    EQUB 0, 0, 1, 2

LOWEST_PERIOD = 1008.5
.periods_low
    FOR quarter, 0, 47 : EQUB LO(INT(LOWEST_PERIOD * 2 ^ (-quarter / 48))) : NEXT
.periods_high
    FOR quarter, 0, 47 : EQUB HI(INT(LOWEST_PERIOD * 2 ^ (-quarter / 48))) : NEXT
