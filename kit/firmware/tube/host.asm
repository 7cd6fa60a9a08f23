\ The host's end of the Tube. It lies where Acorn's does, in the RAM of the language that is not
\ there, and knows the operating system only by its documented calls.

TUBE = &FEE0
INCLUDE "protocol.asm"

JAM = &02
OSFIND = &FFCE : OSGBPB = &FFD1 : OSBPUT = &FFD4 : OSBGET = &FFD7 : OSARGS = &FFDA : OSFILE = &FFDD
OSRDCH = &FFE0 : OSWRCH = &FFEE : OSWORD = &FFF1 : OSBYTE = &FFF4 : OSCLI = &FFF7

\ The ULA's flags.
SET = &80 : R1_AND_R4_INTERRUPT = &06 : R3_INTERRUPTS = &08 : IN_PAIRS = &10
UNCLAIMED = &80
TUBE_PRESENT = &27A

block = &00                         \ 18 bytes
address_pointer = &12
claimant = &15
WORD_BLOCK = &128
TEXT = &700

ORG &400
    JMP trap_language
    JMP pass_escape
    JMP transfer_or_claim

.start
    LDA #LO(pass_error) : STA BRKV : LDA #HI(pass_error) : STA BRKV + 1
    LDA #LO(pass_event) : STA EVNTV : LDA #HI(pass_event) : STA EVNTV + 1
    LDA #UNCLAIMED : STA claimant
    LDA #&FF : STA TUBE_PRESENT
    LDA #20 : LDX #6 : JSR OSBYTE   \ every character can be defined, as the RAM is not needed
    LDA #SET + R1_AND_R4_INTERRUPT : STA TUBE + R1
    JMP idle
.trap_next_line     EQUB JAM
.trap_language      EQUB JAM

.finish
    LDA #DONE
.reply
    PHA : JSR follow_escape : PLA
    JSR send
.idle
    JSR follow_escape
\ Characters come before calls, so that the two keep their order.
.poll
    BIT TUBE + R1 : BPL no_character
.character
    LDA TUBE + R1 + 1 : JSR OSWRCH
    JMP poll
.no_character
    BIT TUBE + R2 : BPL idle
    BIT TUBE + R1 : BMI character
    LDA TUBE + R2 + 1 : ORA #LO(calls) : STA dispatch + 1
.dispatch
    JMP (calls)

.send
    SEND R2
    RTS
.receive
    RECEIVE R2
    RTS
.send_setting
    SEND R4
    RTS
.send_notice
    SEND R1
    RTS

.follow_escape
    LDA escape_flag : EOR escape_passed : BMI pass_escape
    RTS
.pass_escape
    PHP : SEI                       \ an event must not come between the test for room and the write
    LDA escape_flag : STA escape_passed
    SEC : ROR A : JSR send_notice
    PLP
    RTS
.escape_passed      EQUB 0

.pass_event
    PHA
    LDA #0 : JSR send_notice
    TYA : JSR send_notice
    TXA : JSR send_notice
    PLA : JMP send_notice

.pass_error
    EQUB JAM                        \ ends the run if nothing will handle it
    LDA #FAILED : JSR send_setting
    LDA TUBE + R2 + 1
    LDA #0 : JSR send
    TAY : LDA (error_pointer), Y : JSR send
.error_character
    INY : LDA (error_pointer), Y : JSR send
    TAX : BNE error_character
    JSR release
    LDX #&FF : TXS
    CLI
    JMP idle

\ The entry at &406. A is &C0 or &80 with the caller's number, or else a transfer's type.
.transfer_or_claim
{
    CMP #&80 : BCC transfer
    CMP #&C0 : BCS claim
    ORA #&40 : CMP claimant : BEQ release
    RTS
.claim
    BIT claimant : BVS claimed
    STA claimant
.claimed
    CMP claimant : BEQ P% + 3 : CLC
    RTS
}

.release
    PHP : SEI
    LDA #TRANSFER_RELEASE : JSR send_setting
    LDA claimant : JSR send_setting
    LDA #UNCLAIMED : STA claimant
    PLP
    RTS

.start_parasite                     \ at the address in `block`
    LDX #block : LDY #0 : LDA #TRANSFER_EXECUTE
\ X and Y point at an address in the parasite.
.transfer
{
    PHP : SEI
    STX address_pointer : STY address_pointer + 1
    TAX : JSR send_setting
    LDA claimant : JSR send_setting
    LDA #R3_INTERRUPTS + IN_PAIRS : STA TUBE + R1
    LDY #3
.address
    LDA (address_pointer), Y : JSR send_setting
    DEY : BPL address
    LDA flags_for, X : PHA
    AND #SET + IN_PAIRS : STA TUBE + R1
    TXA : LSR A : BCS ready         \ to the parasite
    CPX #TRANSFER_EXECUTE : BEQ ready
    BIT TUBE + R3 + 1 : BIT TUBE + R3 + 1
.ready
    JSR send_setting
.taken
    BIT TUBE + R4 : BVC taken
    PLA : STA TUBE + R1
    CPX #TRANSFER_EXECUTE : BEQ execute
    PLP
    RTS
.execute
    JSR release
    LDX #&FF : TXS
    CLI
    LDA #START_CODE : JMP reply
.flags_for
    EQUB SET + R3_INTERRUPTS, SET + R3_INTERRUPTS
    EQUB SET + R3_INTERRUPTS + IN_PAIRS, SET + R3_INTERRUPTS + IN_PAIRS
    EQUB SET, SET, SET, SET
}

\ Returns its address in X and Y.
.receive_text
{
    LDY #&FF
.character
    INY : JSR receive : STA TEXT, Y
    CMP #13 : BNE character
    LDX #LO(TEXT) : LDY #HI(TEXT)
    RTS
}

\ These two take X + 1 bytes of the block. The first leaves 0 in X.
.receive_block
    JSR receive : STA block, X
    DEX : BPL receive_block
    INX
    RTS
.send_block
    LDA block, X : JSR send
    DEX : BPL send_block
    RTS

.read_character
    JSR OSRDCH
.reply_carry_and_byte
    PHA : ROR A : JSR send
    PLA : JMP reply

.command
    JSR receive_text : JSR OSCLI
    JMP finish

.short_osbyte
    JSR receive : TAX
    JSR receive : JSR OSBYTE
    TXA : JMP reply

.osbyte
{
    JSR receive : TAX
    JSR receive : TAY
    JSR receive : PHA : JSR OSBYTE : PLA
    EOR #BYTE_FAST_BPUT : BNE P% + 5 : JMP idle
    ROR A : JSR send
    TYA : JSR send
    TXA : JMP reply
}

.osword
{
    JSR receive : PHA
    JSR receive : TAX
    DEX : BMI call
.in
    RECEIVE R2
    STA WORD_BLOCK, X
    DEX : BPL in
.call
    PLA : LDX #LO(WORD_BLOCK) : LDY #HI(WORD_BLOCK) : JSR OSWORD
    JSR receive : TAX
    DEX : BMI done
.out
    LDA WORD_BLOCK, X : SEND R2
    DEX : BPL out
.done
    JMP idle
}

.read_line
{
    LDX #4 : JSR receive_block
    TXA : TAY : JSR OSWORD
    LDA #FAILED : BCS last
    LDA #DONE : LDX #0
.character
    JSR send
    LDA TEXT, X : INX : CMP #13 : BNE character
.last
    JMP reply
}

.osargs
    JSR receive : TAY
    LDX #3 : JSR receive_block
    JSR receive : JSR OSARGS : JSR send
    LDX #3 : JSR send_block
    JMP idle

.osbget
    JSR receive : TAY : JSR OSBGET
    JMP reply_carry_and_byte

.osbput
    JSR receive : TAY
    JSR receive : JSR OSBPUT
    JMP finish

.osfind
{
    JSR receive : BEQ close
    PHA : JSR receive_text : PLA : JSR OSFIND
    JMP reply
.close
    JSR receive : TAY
    LDA #0 : JSR OSFIND
    JMP finish
}

.osfile
{
    LDX #15
.in
    JSR receive : STA block + 2, X
    DEX : BPL in
    JSR receive_text : STX block : STY block + 1
    JSR receive : LDX #block : LDY #0 : JSR OSFILE : JSR send
    LDX #15
.out
    LDA block + 2, X : JSR send
    DEX : BPL out
    JMP idle
}

.osgbpb
    LDX #12 : JSR receive_block
    JSR receive : LDY #0 : JSR OSGBPB
    PHA : LDX #12 : JSR send_block : PLA
    JMP reply_carry_and_byte
ASSERT P% <= TEXT - &20

ORG TEXT - &20
\ A call's number is ORed into this address.
.calls
    EQUW read_character, command, short_osbyte, osbyte, osword, read_line, osargs, osbget, osbput
    EQUW osfind, osfile, osgbpb, trap_next_line
