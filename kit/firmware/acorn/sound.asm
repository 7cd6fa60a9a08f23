\ Plays the queued notes and their envelopes, a step in each centisecond. X is the queue's number.
\ A model supplies `output_volume`, `output_pitch` and `claim_voice`.

\ Without a sound chip there are no chords, and an envelope changes only the pitch.
HAS_SOUND_CHIP =? TRUE

note_level = &804                   \ an envelope's, plus 1. Its top four bits are heard.
note_phase = &808
note_pitch = &80C
pitch_section = &810
section_steps = &814
note_duration = &818
duration_ticks = &81C
note_envelope = &820                \ its place among ENVELOPES, or NO_ENVELOPE
step_ticks = &824
note_sync = &828                    \ for how many other channels it is waiting, or MAY_START
pitch_change = &830

ATTACK = 0 : DECAY = 1 : SUSTAIN = 2 : RELEASE = 3 : ENDED = 4
NO_ENVELOPE = &FF : FOR_EVER = &FF
TICKS_IN_A_DURATION = 5
MAY_START = &80

\ An envelope's parameters.
STEP_LENGTH = 0 : PITCH_CHANGES = 1 : PITCH_STEPS = 4 : LEVEL_CHANGES = 7 : LEVEL_TARGETS = 11
SECTIONS = 3

.wake_channel
{
    LDA busy_channels : AND queue_bits, X : BNE done
    STA note_level, X : STA note_duration, X : STA note_sync, X
    LDA #ENDED : STA note_phase, X
    LDA #NO_ENVELOPE : STA note_envelope, X
    LDA busy_channels : ORA queue_bits, X : STA busy_channels
.done
    RTS
}

.rest_channel
    LDA queue_bits, X : EOR #&FF : AND busy_channels : STA busy_channels
    LDA #0

.set_level
    STA note_level, X
    LDY sound_is_off : BEQ P% + 4 : LDA #0
    LSR A : LSR A : LSR A
    JMP output_volume

.play_sounds
{
    LDX #LAST_QUEUE
.channel
    LDA busy_channels : AND queue_bits, X : BEQ next
    JSR count_duration
IF NOT(HAS_SOUND_CHIP)
    CPX #FIRST_QUEUE : BNE P% + 8 : LDA note_pitch, X : JSR output_pitch
ENDIF
    LDA note_envelope, X : CMP #NO_ENVELOPE : BEQ next
    LDA step_ticks, X : BEQ step
    DEC step_ticks, X : BNE next
.step
    LDY note_envelope, X
    LDA ENVELOPES + STEP_LENGTH, Y : AND #&7F : STA step_ticks, X
    JSR step_level
    JSR step_pitch
.next
    DEX : CPX #FIRST_QUEUE : BCS channel
    JMP release_chord
}

\ A note that follows no other has this centisecond counted too.
.count_duration
{
    LDA note_duration, X : BNE count
    JSR end_note
    LDA note_duration, X : BEQ end_note
.count
    CMP #FOR_EVER : BEQ done
    DEC duration_ticks, X : BNE done
    LDA #TICKS_IN_A_DURATION : STA duration_ticks, X
    DEC note_duration, X : BEQ end_note
.done
    RTS
}

\ An envelope goes on into its release, until that ends or another note is ready.
.end_note
{
    LDA note_phase, X : CMP #ENDED : BEQ P% + 7 : LDA #RELEASE : STA note_phase, X
    BIT all_ones : JSR default_remv : BCS empty
    LDY note_sync, X : BMI start_note
    AND #NOTE_SYNC AND HAS_SOUND_CHIP : BEQ start_note
    STA note_sync, X
    LDA note_envelope, X : CMP #NO_ENVELOPE : BNE done
    LDA #0 : JMP set_level
.empty
    LDA note_envelope, X : CMP #NO_ENVELOPE : BEQ rest
    LDA note_phase, X : CMP #ENDED : BNE done
.rest
    LDA #NO_ENVELOPE : STA note_envelope, X
    JMP rest_channel
.done
    RTS
}

.start_note
{
    LDA #0 : STA note_sync, X
    LDA #TICKS_IN_A_DURATION : STA duration_ticks, X
    FOR byte, 1, 3 : CLV : JSR default_remv : PHA : NEXT
    PLA : STA note_duration, X
    PLA : STA dispatch + 1
    PLA : STA dispatch : AND #NOTE_HOLDS : BEQ new
    \ The last note's release goes on.
    LDA note_envelope, X : CMP #NO_ENVELOPE : BNE done
    LDA #0 : JMP set_level
.new
    STA note_phase, X : STA step_ticks, X : STA section_steps, X : STA pitch_change, X
    LDA #&FF : STA pitch_section, X
    LDA dispatch : AND #&F8 : ASL A : BCC keep_envelope
    EOR #&F0 : LSR A : JSR set_level
    LDA #NO_ENVELOPE
.keep_envelope
    STA note_envelope, X
IF NOT(HAS_SOUND_CHIP)
    CMP #NO_ENVELOPE : BEQ P% + 12
    LDA #ENDED : STA note_phase, X
    LDA #126 : JSR set_level
ENDIF
    LDA dispatch + 1 : STA note_pitch, X
    JMP output_pitch
.done
    RTS
}

\ When enough channels are waiting for each other, they all start in the next centisecond.
.release_chord
{
    LDY #0 : STY dispatch
    LDX #LAST_QUEUE
.count
    JSR channels_awaited : BEQ P% + 5 : STA dispatch : INY
    DEX : CPX #FIRST_QUEUE : BCS count
    CPY dispatch : BEQ done : BCC done
    LDX #LAST_QUEUE
.release
    JSR channels_awaited : BEQ P% + 7 : LDA #MAY_START : STA note_sync, X
    DEX : CPX #FIRST_QUEUE : BCS release
.done
    RTS
.channels_awaited
    LDA busy_channels : AND queue_bits, X : BEQ P% + 5 : LDA note_sync, X
    AND #NOTE_SYNC
    RTS
}

\ A phase ends when the level rises to its target or falls past it. No change counts as a fall.
\ The targets of the sustain and the release are the zeros after the envelope.
.step_level
{
    LDA note_phase, X : CMP #ENDED : BEQ done
    CLC : ADC note_envelope, X : TAY
    LDA ENVELOPES + LEVEL_TARGETS, Y : STA dispatch : INC dispatch
    LDA ENVELOPES + LEVEL_CHANGES, Y : BEQ falling : BMI falling
    CLC : ADC note_level, X
    CMP dispatch : BCC set : BCS reached
.falling
    CLC : ADC note_level, X : BMI reached
    CMP dispatch : BCS set
.reached
    INC note_phase, X
    LDA dispatch : AND #&7F
.set
    JMP set_level
.done
    RTS
}

\ After its three sections the pitch starts again, unless bit 7 of the step's length is set.
.step_pitch
{
    LDA pitch_section, X : CMP #SECTIONS : BEQ done
    LDA section_steps, X : BNE step
    INC pitch_section, X
    LDA pitch_section, X : CMP #SECTIONS : BNE start_section
    LDY note_envelope, X : LDA ENVELOPES + STEP_LENGTH, Y : BMI done
    LDA #0 : STA pitch_section, X : STA pitch_change, X
.start_section
    CLC : ADC note_envelope, X : TAY
    LDA ENVELOPES + PITCH_STEPS, Y : STA section_steps, X : BEQ done
.step
    DEC section_steps, X
    LDA pitch_section, X : CLC : ADC note_envelope, X : TAY
    LDA ENVELOPES + PITCH_CHANGES, Y : CLC : ADC pitch_change, X : STA pitch_change, X
    CLC : ADC note_pitch, X
    JMP output_pitch
.done
    RTS
}

\ Splits pitch A into a quarter of a semitone from B in Y, and an octave in `dispatch`.
.split_pitch
{
    LDY #&FF : SEC
.octave
    INY : SBC #48 : BCS octave
    STY dispatch
    ADC #48 : TAY
    RTS
}
