\ What the sound system needs of the ULA. X is a queue's number, and is kept.

noise_seed = &82C
ULA_COUNTER = &FE06
ULA_COMMUNICATION = &06 : ULA_SOUND = &02           \ in ULA_CONTROL

\ There is one voice, so a note for one channel ends those of the others.
.claim_voice
{
    LDA queue_bits, X : EOR #&FF : AND busy_channels : BEQ done
    TXA : PHA : JSR flush_all_sound : PLA : TAX
.done
    RTS
}

\ The ULA's tone is either on or off.
.output_volume
    CMP #1
    LDA control_copy : AND #NOT(ULA_COMMUNICATION) AND &FF : BCC P% + 4 : ORA #ULA_SOUND
    STA control_copy : STA ULA_CONTROL
    RTS

.output_pitch
{
    CPX #FIRST_QUEUE : BEQ noise
    JSR split_pitch
    LDA periods, Y
.halve
    DEC dispatch : BMI halved
    LSR A : BPL halve
.halved
    SEC : SBC #1 : STA ULA_COUNTER
    RTS

\ Periodic noise is a plain tone, and white noise is a new tone in each centisecond.
.noise
    AND #7 : TAY
    LDA noise_seed : ASL A : ASL A : SEC : ADC noise_seed : STA noise_seed
    AND noise_ranges, Y : ORA noise_counts, Y : STA ULA_COUNTER
    RTS
.noise_counts
    EQUB 59, 118, 240, 118, &40, &80, &C0, &80
.noise_ranges
    EQUB 0, 0, 0, 0, &3F, &7F, &3F, &7F
.periods
    FOR quarter, 0, 47 : EQUB INT(253 * 2 ^ (-quarter / 48)) : NEXT
}
