\ All that goes through the System VIA: interrupts and the keyboard's matrix.

.start_vias
    LDA #LATCH_SOUND + LATCH_SET : STA PORT_B
    LDA #&0F : STA PORT_B_DIRECTION
    LDA #&FF : STA PORT_A_DIRECTION + USER_VIA
    LDA #&0E : STA PCR + USER_VIA
    LDA #&04 : STA PCR              \ vsync interrupts as it ends, and a key as it goes down
    LDA #&60 : STA ACR              \ T1 runs free, and T2 counts pulses
    LDA #ENABLE + &73 : STA IER
    SET_WORD T1_LOW, 10000 - 2      \ 100 Hz
    RTS

\ Serves one source. Sets C if there was none that the operating system knows.
.serve_interrupt
{
    LDA IFR : AND IER : AND system_via_mask
    TAX
    AND #VSYNC_INTERRUPT : BNE vsync
    TXA : AND #T1_INTERRUPT : BNE centisecond
    TXA : AND #KEY_INTERRUPT : BNE key
    SEC
    RTS
.vsync
    STA IFR
    JSR count_vsync
    CLC
    RTS
.centisecond
    STA IFR
    JSR count_centisecond
    LDA held_key : BEQ done
    SEC : BCS poll
.key
    CLC
.poll
    JSR keyboard_interrupt
.done
    CLC
    RTS
}

\ Sets N, and bit 7 of X, if key X is down.
.test_key
    PHP : SEI
    LDA #&7F : STA PORT_A_DIRECTION
    LDA #LATCH_KEYBOARD : STA PORT_B
    STX PORT_A : LDX PORT_A
    LDA #LATCH_KEYBOARD + LATCH_SET : STA PORT_B
    PLP
    TXA
    RTS

\ Returns in X the first key from number X upwards that is down, or &FF.
.find_key
{
    PHP : SEI
    LDA #&7F : STA PORT_A_DIRECTION
    LDA #LATCH_KEYBOARD : STA PORT_B
.try
    STX PORT_A : BIT PORT_A : BMI done
    INX
    TXA : AND #&0F : CMP #KEY_COLUMNS : BCC try
    TXA : ORA #&0F : TAX
    INX : BPL try
    LDX #&FF
.done
    LDA #LATCH_KEYBOARD + LATCH_SET : STA PORT_B
    PLP
    RTS
}

.mask_key_interrupt
    LDA #KEY_INTERRUPT : STA IER
    RTS

.unmask_key_interrupt
    LDA #ENABLE + KEY_INTERRUPT : STA IFR : STA IER
    RTS
