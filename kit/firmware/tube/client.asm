\ The second processor's operating system, which passes each call to the host.
\ The opcode STP stops the emulator, and `system.py` then serves the trap.

CPU 1
TUBE = &FEF8
INCLUDE "protocol.asm"

JAM = &DB                           \ STP
memory_top = &F2
transfer_type = &F4
transfer_address = &F6
text = &F8
block = &FA
VECTORS = &200
ERROR_BLOCK = &236
LOWEST_FREE = &800 : LANGUAGE = &8000

ORG &F800
.reset
{
    LDX #&FF : TXS
    LDX #default_vectors_end - default_vectors
.copy
    LDA default_vectors - 1, X : STA VECTORS - 1, X
    DEX : BNE copy
    STZ escape_flag
    STZ memory_top : LDA #HI(LANGUAGE) : STA memory_top + 1
    CLI
}
.await_program
    LDA #CALL_READY : JSR send
    JSR finish_command
    BRA await_program

.send
    SEND R2
    RTS
.receive_carry_and_byte
    JSR receive : ASL A
.receive
    RECEIVE R2
    RTS

\ Sends the text at X and Y, with its carriage return.
.send_text
    STX text : STY text + 1
.send_pointed_text
{
    LDY #&FF
.character
    INY : LDA (text), Y : JSR send
    CMP #13 : BNE character
    LDY text + 1
    RTS
}

\ These two take Y bytes of the block.
.send_block
{
    DEY : BMI done
.byte
    LDA (block), Y : SEND R2
    DEY : BPL byte
.done
    RTS
}
.receive_block
{
    DEY : BMI done
.byte
    RECEIVE R2
    STA (block), Y
    DEY : BPL byte
.done
    RTS
}

.write_character
    SEND R1
    RTS

.read_character
    LDA #CALL_RDCH : JSR send
    BRA receive_carry_and_byte

.command
    PHA
    LDA #CALL_CLI : JSR send
    JSR send_text
    JSR finish_command
    PLA
    RTS

\ The host may have loaded a program, and sent its address.
.finish_command
    JSR receive : CMP #START_CODE : BEQ start_code
    RTS
\ While it runs, free memory ends where it starts.
.start_code
    LDA memory_top : PHA : LDA memory_top + 1 : PHA
    LDA transfer_address : STA memory_top : LDA transfer_address + 1 : STA memory_top + 1
    LDA #1 : JSR enter_code
    PLA : STA memory_top + 1 : PLA : STA memory_top
    RTS
.enter_code
    JMP (transfer_address)

.osbyte
{
    PHA
    CMP #&80 : BCS long
    LDA #CALL_SHORT_BYTE : JSR send
    TXA : JSR send
    PLA : PHA : JSR send
    JSR receive : TAX
.done
    PLA
    RTS
.long
    CMP #&82 : BCC remote
    CMP #&85 : BCC memory_limit
.remote
    LDA #CALL_BYTE : JSR send
    TXA : JSR send
    TYA : JSR send
    PLA : JSR send
    CMP #BYTE_LANGUAGE : BEQ finish_command
    PHA
    CMP #BYTE_FAST_BPUT : BEQ done
    JSR receive_carry_and_byte : TAY
    JSR receive : TAX
    BRA done
.memory_limit                       \ the high half of an address, the lowest free and the highest
    LDX #0 : LDY #0
    CMP #&83 : BCC done
    LDY #HI(LOWEST_FREE)
    CMP #&84 : BCC done
    LDX memory_top : LDY memory_top + 1
    BRA done
}

.osword
{
    STX block : STY block + 1
    TAX : BEQ read_line
    PHA
    LDA #CALL_WORD : JSR send
    TXA : JSR send
    LDA (block) : CPX #&80 : BCS P% + 5 : JSR length_out
    JSR send : TAY : JSR send_block
    LDY #1
    LDA (block), Y : CPX #&80 : BCS P% + 5 : JSR length_back
    JSR send : TAY : JSR receive_block
}
.restore_registers
    LDX block : LDY block + 1
    PLA
    RTS

.length_out
    LDA #16 : CPX #lengths_back - lengths_out + 1 : BCS P% + 5 : LDA lengths_out - 1, X
    RTS
.length_back
    LDA #16 : CPX #lengths_back - lengths_out + 1 : BCS P% + 5 : LDA lengths_back - 1, X
    RTS
\ For OSWORD 1 to 20.
.lengths_out
    EQUB 0, 5, 0, 5, 4, 5, 8, 14, 4, 1, 1, 5, 0, 1, 32, 16, 13, 0, 4, 128
.lengths_back
    EQUB 5, 0, 5, 0, 5, 0, 0, 0, 5, 9, 5, 0, 8, 24, 0, 1, 13, 128, 4, 128

\ The host reads the line into its own page 7.
.read_line
{
    LDA #CALL_LINE : JSR send
    LDY #4
.limit
    LDA (block), Y : JSR send
    DEY : CPY #1 : BNE limit
    LDA (block), Y : STA text + 1
    LDA (block) : STA text
    LDA #7 : JSR send
    LDA #0 : JSR send
    LDY #0
    JSR receive : ASL A : BCS done
    DEY
.character
    INY : JSR receive : STA (text), Y
    CMP #13 : BNE character
    CLC
.done
    LDA #0
    RTS
}

.osargs
    STX block : STZ block + 1
    PHY : PHA
    LDA #CALL_ARGS : JSR send
    TYA : JSR send
    LDY #4 : JSR send_block
    PLA : JSR send
    JSR receive : PHA
    LDY #4 : JSR receive_block
    PLA : PLY
    RTS

.osbget
    LDA #CALL_BGET : JSR send
    TYA : JSR send
    JMP receive_carry_and_byte

.osbput
    PHA
    LDA #CALL_BPUT : JSR send
    TYA : JSR send
    PLA : PHA : JSR send
    JSR receive
    PLA
    RTS

.osfind
{
    PHA
    LDA #CALL_FIND : JSR send
    PLA : JSR send
    CMP #0 : BEQ close
    JSR send_text
    JMP receive
.close
    TYA : JSR send
    JSR receive
    LDA #0
    RTS
}

.osfile
{
    STX block : STY block + 1
    PHA
    LDA #CALL_FILE : JSR send
    LDY #17
.out
    LDA (block), Y : JSR send
    DEY : CPY #1 : BNE out
    LDA (block), Y : STA text + 1
    LDA (block) : STA text
    JSR send_pointed_text
    PLA : JSR send
    JSR receive : PHA
    LDY #17
.back
    JSR receive : STA (block), Y
    DEY : CPY #1 : BNE back
    JMP restore_registers
}

.osgbpb
    STX block : STY block + 1
    PHA
    LDA #CALL_GBPB : JSR send
    LDY #13 : JSR send_block
    PLA : JSR send
    LDY #13 : JSR receive_block
    LDX block : LDY block + 1
    JMP receive_carry_and_byte

INCLUDE "client_interrupts.asm"
INCLUDE "../basic/driver.asm"

.trap_error         EQUB JAM
.trap_vector        EQUB JAM
.do_nothing         RTS

.default_vectors
    EQUW trap_vector, trap_error, default_irq1, trap_vector, command, osbyte, osword
    EQUW write_character, read_character, osfile, osargs, osbget, osbput, osgbpb, osfind
    EQUW trap_vector, do_nothing
    FOR vector, 1, 10 : EQUW trap_vector : NEXT
.default_vectors_end
ASSERT VECTORS + default_vectors_end - default_vectors = ERROR_BLOCK, P% <= TUBE

ORG &FFB6
    EQUB default_vectors_end - default_vectors
    EQUW default_vectors
ORG &FFC8
.NVRDCH         JMP read_character
.NVWRCH         JMP write_character
.OSFIND         JMP (&21C)
.OSGBPB         JMP (&21A)
.OSBPUT         JMP (&218)
.OSBGET         JMP (&216)
.OSARGS         JMP (&214)
.OSFILE         JMP (&212)
.OSRDCH         JMP (&210)
.OSASCI         CMP #13 : BNE OSWRCH
.OSNEWL         LDA #10 : JSR OSWRCH : LDA #13
.OSWRCH         JMP (&20E)
.OSWORD         JMP (&20C)
.OSBYTE         JMP (&20A)
.OSCLI          JMP (&208)
.nmi_vector
    ASSERT P% = &FFFA
    EQUW ignore_nmi, reset, interrupt
