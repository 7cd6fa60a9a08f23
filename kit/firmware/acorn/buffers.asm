\ The nine buffers. X is a buffer's number, and is kept. Each one's indices run up to &FF.

KEYBOARD_BUFFER = 0 : FIRST_OUTPUT_BUFFER = 2 : LAST_BUFFER = 8

.buffer_first_indices   EQUB &E0, &00, &40, &C0, &F0, &F0, &F0, &F0, &C0
.buffer_bases_low       EQUB &00, &00, &C0, &C0, &50, &60, &70, &80, &00
.buffer_bases_high      EQUB &03, &0A, &08, &07, &07, &07, &07, &07, &08

.start_buffers
{
    LDX #LAST_BUFFER
.buffer
    LDA buffer_first_indices, X : STA buffer_read_index, X : STA buffer_write_index, X
    DEX : BPL buffer
    RTS
}

.point_at_buffer
    LDA buffer_bases_low, X : STA dispatch
    LDA buffer_bases_high, X : STA dispatch + 1
    RTS

\ Returns in A the index that follows Y.
.next_buffer_index
    TYA : CLC : ADC #1 : BNE P% + 5 : LDA buffer_first_indices, X
    RTS

\ INSV: adds A. Sets C if the buffer is full.
.default_insv
{
    PHP : SEI : PHA
    JSR point_at_buffer
    LDY buffer_write_index, X : JSR next_buffer_index
    CMP buffer_read_index, X : BEQ full
    STA buffer_write_index, X
    PLA : STA (dispatch), Y
    PLP : CLC
    RTS
.full
    CPX #FIRST_OUTPUT_BUFFER : BCS done
    PLA : PHA : LDY #EVENT_BUFFER_FULL : JSR raise_event
.done
    PLA : PLP : SEC
    RTS
}

\ REMV: returns the next byte in A and Y, and leaves it there if V is set. Sets C if there is none.
.default_remv
{
    \ A wait for a key comes here all the time, and so must not hold interrupts up.
    LDA buffer_read_index, X : CMP buffer_write_index, X : BNE P% + 3 : RTS
    PHP : SEI
    LDA buffer_read_index, X : CMP buffer_write_index, X : BEQ empty
    TAY : JSR point_at_buffer
    LDA (dispatch), Y : BVS done
    PHA : JSR next_buffer_index : STA buffer_read_index, X : PLA
.done
    PLP : TAY : CLC
    RTS
.empty
    PLP : SEC
    RTS
}

\ CNPV: empties the buffer if V is set. Otherwise X becomes its room if C is set, or else its count.
.default_cnpv
{
    BVC count
    LDA buffer_read_index, X : STA buffer_write_index, X
    RTS
.count
    PHP : SEI
    LDA buffer_write_index, X : SEC : SBC buffer_read_index, X
    BCS P% + 6 : SEC : SBC buffer_first_indices, X
    PLP : BCC done
    CLC : ADC buffer_first_indices, X : EOR #&FF
.done
    TAX : LDY #0
    RTS
}

\ OSBYTE 138, 145 and 152.
.insert_into_buffer
    TYA : JMP (INSV)
.remove_from_buffer
    CLV : JMP (REMV)
.examine_buffer
    BIT all_ones
{
    JSR remove_from_buffer + 1 : BCS done
    IF OS_VERSION = 1               \ MOS 1.20 returns only the index, for LDA (&FA),Y
        LDY buffer_read_index, X
    ENDIF
.done
    RTS
}

\ OSBYTE 15: empties every buffer if X is 0, and otherwise the one that input comes from.
.flush_buffers
    TXA : BEQ flush_every_buffer
    LDX input_source

\ OSBYTE 21.
.flush_buffer
{
    CPX #LAST_BUFFER + 1 : BCS done
    CPX #FIRST_OUTPUT_BUFFER : BCC input
    CPX #FIRST_QUEUE : BCC purge
    CPX #LAST_QUEUE + 1 : BCS purge
    JMP flush_sound
.input
    LDA #0 : STA soft_key_length : STA queue_length
.purge
    BIT all_ones : JMP (CNPV)
.done
    RTS
}

.flush_every_buffer
{
    LDX #LAST_BUFFER
.buffer
    TXA : PHA : JSR flush_buffer : PLA : TAX
    DEX : BPL buffer
    RTS
}

\ OSBYTE 128 with buffer 255 - X: what an input buffer holds, or the room in another.
.measure_buffer
    TXA : EOR #&FF : TAX
    CPX #FIRST_OUTPUT_BUFFER : CLV
    JMP (CNPV)
