\ The calls for the YM2151. A is a channel, or X is a register.

YM_ADDRESS = &9F40 : YM_DATA = &9F41
TEST = &01 : KEYS = &08 : NOISE = &0F : LFO_RATE = &18 : LFO_DEPTH = &19 : LFO_WAVE = &1B
CONNECTION = &20 : KEY_CODE = &28 : SENSITIVITY = &38
TOTAL_LEVEL = &60 : RELEASE_RATE = &E0
EVERY_OPERATOR = &78 : PATCH_SIZE = 26

\ From channel A to one of its registers in X.
MACRO channel_register first
    AND #7 : ORA #first : TAX
ENDMACRO

\ On to the channel's next register. The carry is set after its last.
MACRO step_register
    TXA : CLC : ADC #8 : TAX
ENDMACRO

.ym_get_chip_type
    LDA #2 : RTS  \ a YM2151, and not the YM2164 that some boards have

.ym_write
{
    BIT YM_DATA : BMI ym_write  \ most of the wait, while interrupts may come
    open_workspace
    PHA
    CPX #LFO_DEPTH : BNE keep
    ORA #0 : BPL keep
    STA fm_shadow + 1,X : JSR send : BRA done  \ that register is two
.keep
    STA fm_shadow,X : JSR send_attenuated
    TXA : AND #&F8 : CMP #CONNECTION : BNE done
    LDA fm_attenuations - CONNECTION,X : BEQ done
    PHX : TXA : JSR send_levels : PLX  \ other operators may be carriers now
.done
    PLA
    close_workspace
    CLC : RTS
}

.send_attenuated
    JSR attenuated
.send
    BIT YM_DATA : BMI send
    STX YM_ADDRESS : NOP : NOP : NOP : NOP : STA YM_DATA : RTS

.send_levels
{
    channel_register TOTAL_LEVEL
.next
    JSR send_attenuated
    step_register
    BPL next
    RTS
}

\ The value for register X, with its channel's attenuation if it is the level of a carrier.
.attenuated
{
    TXA : BMI plain
    CMP #TOTAL_LEVEL : BCC plain
    AND #7 : TAY : LDA fm_attenuations,Y : BEQ plain
    PHA
    LDA fm_shadow + CONNECTION,Y : AND #7 : TAY
    TXA : CMP first_carriers,Y : PLA : BCC plain
    CLC : ADC fm_shadow,X : BPL done
    LDA #&7F : RTS
.plain
    LDA fm_shadow,X
.done
    RTS
.first_carriers EQUB &78, &78, &78, &78, &70, &68, &68, &60  \ for each algorithm
}

.ym_read
{
    open_workspace
    LDA fm_shadow,X : BCC done
    JSR attenuated
.done
    close_workspace
    CLC : RTS
}

.ym_setatten
    open_workspace
    PHA : PHX : AND #7 : TAY : TXA : STA fm_attenuations,Y
    TYA : JSR send_levels : PLX : PLA
    close_workspace
    CLC : RTS

.ym_getatten
    open_workspace
    PHA : AND #7 : TAY : LDX fm_attenuations,Y : PLA
    close_workspace
    RTS

\ Returns channel A's connection register in X, and its value in A.
.read_connection
    channel_register CONNECTION
    CLC : JMP ym_read

.ym_getpan
    PHA : JSR read_connection : JSR pan_to_x : PLA : RTS

.ym_setpan
    PHA : TXA : AND #3 : TAX : PLA : PHX
    JSR read_connection
    PLY : AND #&3F : ORA pan_bits,Y : JMP ym_write

.ym_setnote
    PHY : PHX
    channel_register KEY_CODE
    PLA : JSR ym_write
    step_register
    PLA : JMP ym_write

.ym_playnote
    PHA : PHP : JSR ym_setnote : PLP : PLA
.ym_trigger
{
    BCS strike
    JSR ym_release
.strike
    AND #7 : ORA #EVERY_OPERATOR : BRA write_keys
}
.ym_release
    AND #7
.write_keys
    LDX #KEYS : JMP ym_write

.ym_playdrum
    PHA : JSR ym_setdrum : PLA : CLC : BRA ym_trigger

.ym_setdrum
    PHA
.trap_find_drum EQUB STP  \ its patch in X, and its key code in Y
    PHY : JSR load_preset : PLX
    PLA : LDY #0 : BRA ym_setnote

.ym_loadpatch
    BCS load_preset
    STX patch_address : STY patch_address + 1
.load_patch
{
    JSR read_connection
    EOR (patch_address) : AND #SIDES : EOR (patch_address) : JSR ym_write
    TXA : ORA #SENSITIVITY : TAX : LDY #1
.next
    PHY : LDA (patch_address),Y : JSR ym_write : PLY : INY
    step_register
    BCC next
    CLC : RTS
}

.load_preset
    PHA : PHX
.trap_find_preset EQUB STP
    JSR load_patch : PLX : PLA
.trap_mark_preset EQUB STP
    RTS
.preset SKIP PATCH_SIZE

.ym_loadpatchlfn
{
    PHA : JSR CHKIN : PLA : BCS not_open
    JSR read_connection : PHX : AND #SIDES : PHA
    JSR CHRIN : AND #&3F : TSX : ORA &0101,X : PLX : PLX : JSR ym_write
    TXA : ORA #SENSITIVITY : TAX
.next
    PHX : JSR CHRIN : PHA : JSR READST : PLY : PLX
    ORA #0 : BNE failed  \ as in the real one, even at the end of a file of just one patch
    TYA : JSR ym_write
    step_register
    BCC next
    JSR CLRCHN : CLC : RTS
.not_open
    LDA #3
.failed
    PHA : JSR CLRCHN : PLA : SEC : RTS
}

.ym_loaddefpatches
{
    LDY #7
.next
    PHY : LDX patches,Y : TYA : JSR load_preset : PLY
    DEY : BPL next
    RTS
.patches EQUB 0, 5, 11, 35, 40, 56, 76, 88
}

.ym_init
{
    open_workspace
    FOR channel, 0, 7 : STZ fm_attenuations + channel : NEXT
    close_workspace
    LDA #&0F : LDX #RELEASE_RATE : JSR fill
    LDA #7
.release
    JSR ym_release : DEC A : BPL release
    LDA #2 : LDX #TEST : JSR ym_write  \ which holds the LFO at its start
    LDA #&80 : LDX #LFO_DEPTH : JSR ym_write
    LDA #0 : LDX #NOISE : JSR fill
    LDX #TEST : JSR ym_write
    LDA #SIDES : LDX #CONNECTION
.pan
    JSR ym_write : INX : CPX #KEY_CODE : BNE pan
    JMP reset_strings
.fill
    JSR ym_write : INX : BNE fill
    RTS
}
