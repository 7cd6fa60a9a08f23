\ The handlers of E:, S:, K: and D:, and the disk's routines. Python does most of their work.

BREAK_ABORT = 128
NO_KEY = &FF
DISK_DRIVE = &31
READS_DATA = &40 : WRITES_DATA = &80
STATUS_COMMAND = 'S' : PUT_COMMAND = 'P' : WRITE_COMMAND = 'W'

.succeed
    LDY #SUCCESS : RTS
.no_function
    LDY #NO_FUNCTION : RTS

.trap_open_editor EQUB JAM : JMP screen_opened
.open_screen
    LDA ICAX2Z : AND #&0F
.trap_open_mode EQUB JAM
.screen_opened
    PHA
    LDA #&40 : STA NMIEN
    LDA POKMSK : ORA #&C0 : STA POKMSK : STA IRQEN  \ the keys and BREAK
    PLA : LDX DINDEX : CLV : CPY #0 : RTS

\ As with the real one, a vertical blank has given ANTIC the new screen before this returns. Those
\ who call it by the XL's address often mask interrupts next.
.open_mode_and_wait
{
    JSR trap_open_mode
    LDA #247 DIV 2
.before
    CMP VCOUNT : BNE before
.during
    CMP VCOUNT : BEQ during
    LDA #0 : CPY #0 : RTS
}

.trap_screen_get EQUB JAM : JMP screen_done
.trap_draw EQUB JAM : JMP screen_done

.screen_put
    LDY SSFLAG : BNE screen_put
.trap_screen_put EQUB JAM : JMP screen_done

.editor_done
    BCC screen_done
    TYA : PHA : JSR buzz : PLA : TAY

\ The real ROM takes hundreds of cycles a character, and a loop that prints must be as slow.
.screen_done
{
    LDX #39
.pause
    DEX : BNE pause
    LDX BRKKEY : BEQ abort
    LDX DINDEX : CPY #0 : RTS
}
.abort
    LDY #BREAK_ABORT : STY BRKKEY : RTS

\ A line is typed and edited in full, and then read back from the screen a character at a time.
.editor_get
    LDA BUFCNT : BNE trap_next_input
.trap_begin_input EQUB JAM
.type
    JSR keyboard_get : BMI typing_failed
    CMP #EOL : BEQ trap_end_input
    JSR editor_put : BPL type
.typing_failed
    LDA #EOL : CPY #0 : RTS
.trap_end_input EQUB JAM
.trap_next_input EQUB JAM : JMP succeed

.keyboard_get
    LDA BRKKEY : BEQ abort
    LDA CH : CMP #NO_KEY : BEQ keyboard_get
.trap_translate_key EQUB JAM  \ sets carry for a key that gives no character
    PHP : PHA : LDA NOCLIK : BNE clicked
    JSR click
.clicked
    PLA : PLP : BCS keyboard_get
    CPY #0 : RTS

.buzz
{
    LDY #32
.again
    JSR click : DEY : BPL again
    RTS
}

\ The speaker turns over every eight lines, which is four counts of VCOUNT, for 128 lines.
.click
{
    PHA : TXA : PHA : LDX #63
.count
    TXA : ASL A : AND #SPEAKER_AT_REST : EOR #SPEAKER_AT_REST : STA CONSOL
    LDA VCOUNT
.wait
    CMP VCOUNT : BEQ wait
    DEX : BPL count
    PLA : TAX : PLA : RTS
}

.file_table
    handler file, file, file, trap_file_put, file, file
.file
.trap_file_command EQUB JAM : RTS
.trap_file_put EQUB JAM : RTS

.initialise_serial
    LDA #PORT_DATA : STA PACTL : STA PBCTL
    LDA #3 : STA SSKCTL : STA SKCTL : STA SOUNDR  \ POKEY scans the keyboard
    RTS

\ Readies POKEY to send at 19,200 baud, for a program that has a serial routine of its own.
.enable_sending
    LDA SSKCTL : AND #&07 : ORA #&20 : STA SSKCTL : STA SKCTL
    LDA POKMSK : AND #&C7 : ORA #&10 : STA POKMSK : STA IRQEN
    LDA #&28 : STA AUDCTL
    RTS

\ `routines.py` has pushed the flags and the registers, and put a count in Y and X.
.pause_and_return
    DEX : BNE pause_and_return
    DEY : BNE pause_and_return
    PLA : TAY : PLA : TAX : PLA : PLP
    RTS

.initialise_disk
    LDA #160 : STA DSKTIM
    LDA #128 : STA DSCTLN : LDA #0 : STA DSCTLN + 1
    RTS

\ Fills in the rest of the device control block from the command.
.disk_command
{
    LDA #DISK_DRIVE : STA DDEVIC
    LDA #7 : STA DTIMLO
    LDA DSCTLN : STA DBYTLO : LDA DSCTLN + 1 : STA DBYTLO + 1
    LDX #WRITES_DATA
    LDA DCOMND : CMP #PUT_COMMAND : BEQ ready : CMP #WRITE_COMMAND : BEQ ready
    LDX #READS_DATA
    CMP #STATUS_COMMAND : BNE ready
    LDA #LO(DVSTAT) : STA DBUFLO : LDA #HI(DVSTAT) : STA DBUFLO + 1
    LDA #4 : STA DBYTLO : LDA #0 : STA DBYTLO + 1
.ready
    STX DSTATS
}
.serial_io
.trap_serial EQUB JAM
    LDA #0 : STA CRITIC
    CLI
    STY DSTATS : STY STATUS
    CPY #0 : RTS
