\ The KERNAL's interrupt path, and the calls that programs make in tight loops. The rest are served
\ by Python, at an STP whose label starts with trap_.

CPU 1
STP = &DB

rom_bank = &01
CINV = &0314
CBINV = &0316
VERA_ISR = &9F27
KEY_BUFFER_SIZE = 10
LINE_SIZE = 81
RETURN = 13
DELETE = 20

ORG &0200
.key_count SKIP 1
.keys SKIP KEY_BUFFER_SIZE
.pads SKIP 2 * 2  \ the buttons held on the keyboard's joystick and on the first controller
.jiffies SKIP 3
.status SKIP 1
.name_length SKIP 1
.name_address SKIP 2
.secondary SKIP 1
.mode SKIP 1
.columns SKIP 1
.rows SKIP 1
.column SKIP 1
.row SKIP 1
.reversed SKIP 1
.is_iso SKIP 1
.mouse SKIP 4
.line_length SKIP 1
.line_read SKIP 1
.line SKIP LINE_SIZE
ORG &0376
.colour SKIP 1

\ Any bank of ROM may be in when an interrupt comes, so this is in RAM. It has the addresses, the
\ stack frame and the cost of the real one: 50 cycles in, and 17 out.
ORG &038B
.interrupt
    PHA
    LDA rom_bank : PHA : STZ rom_bank
    LDA #HI(resume) : PHA : LDA #LO(resume) : PHA : PHP  \ for the handler's RTI
    PHA : PHX : PHY
    TSX : LDA &0109,X : AND #&10 : BNE break
    JMP (CINV)
.break
    JMP (CBINV)
ORG &03C3
.resume
    PLA : STA rom_bank
    PLA : RTI
.exact_end

ORG &E000
.default_handler
    INC jiffies : BNE counted
    INC jiffies + 1 : BNE counted
    INC jiffies + 2
.counted
    LDA #1 : STA VERA_ISR
    PLY : PLX : PLA : RTI

.finished
    EQUB &CB  \ WAI
    BRA finished

.get_key
    PHP : SEI
    LDA keys : LDX key_count : BEQ no_key
    PHA : LDX #0
.shuffle
    LDA keys + 1,X : STA keys,X
    INX : CPX #KEY_BUFFER_SIZE - 1 : BNE shuffle
    DEC key_count
    PLA : PLP : ORA #0 : CLC : RTS
.no_key
    PLP : LDA #0 : CLC : RTS

\ The next character of a line, which is first typed and shown in full.
.read_character
    PHX : LDA line_length : BNE have_line
    STZ line_read
.type
    JSR get_key : BEQ type
    LDX line_length
    CMP #RETURN : BEQ keep
    CMP #DELETE : BEQ rub_out
    BIT #&60 : BEQ type  \ other control codes
    CPX #LINE_SIZE - 1 : BCS type
    JSR trap_print
.keep
    STA line,X : INC line_length
    CMP #RETURN : BNE type
.have_line
    LDX line_read : INC line_read : DEC line_length
    LDA line,X : PLX : ORA #0 : CLC : RTS
.rub_out
    CPX #0 : BEQ type
    DEC line_length : JSR trap_print : BRA type

.get_mouse
    FOR offset, 0, 3 : LDA mouse + offset : STA offset,X : NEXT
    LDA #0 : TAX : RTS

.peek_key
    LDA keys : LDX key_count : RTS

.get_joystick
    CMP #2 : BCS no_joystick
    ASL A : TAY
    LDA pads + 1,Y : EOR #&FF : TAX
    LDA pads,Y : LDY #0 : EOR #&FF : RTS
.no_joystick
    LDA #&FF : TAX : TAY : RTS

.read_time
    PHP : SEI : LDA jiffies : LDX jiffies + 1 : LDY jiffies + 2 : PLP : RTS

.set_time
    PHP : SEI : STA jiffies : STX jiffies + 1 : STY jiffies + 2 : PLP : RTS

.set_name
    STA name_length : STX name_address : STY name_address + 1 : RTS

.set_file
    STY secondary : RTS

.read_status
    LDA status : RTS

.size_of_screen
    LDX columns : LDY rows : RTS

.plot
    BCS read_cursor
    STX row : STY column
.read_cursor
    LDX row : LDY column
.do_nothing
    RTS

.not_stopped
    LDA #&FF : RTS

.trap_print
    EQUB STP
    \ A real character takes some hundreds of cycles. A program that prints for ever needs to, too.
    PHX : LDX #50
.pause
    DEX : BNE pause
    PLX : ORA #0 : CLC : RTS

.trap_break EQUB STP
.trap_reset_screen EQUB STP : RTS
.trap_screen_mode EQUB STP : RTS
.trap_character_set EQUB STP : RTS
.trap_load EQUB STP : RTS
.trap_mouse EQUB STP : RTS

MACRO entry address, target
    ORG address : JMP target
ENDMACRO

entry &FEBD, peek_key
entry &FF53, do_nothing
entry &FF56, get_joystick
entry &FF5F, trap_screen_mode
entry &FF62, trap_character_set
entry &FF68, trap_mouse
entry &FF6B, get_mouse
entry &FF71, do_nothing
entry &FF81, trap_reset_screen
entry &FF90, do_nothing
entry &FF9F, do_nothing
entry &FFB7, read_status
entry &FFBA, set_file
entry &FFBD, set_name
entry &FFCC, do_nothing
entry &FFCF, read_character
entry &FFD2, trap_print
entry &FFD5, trap_load
entry &FFDB, set_time
entry &FFDE, read_time
entry &FFE1, not_stopped
entry &FFE4, get_key
entry &FFED, size_of_screen
entry &FFF0, plot

ORG CINV : EQUW default_handler, trap_break
ORG &FFFA : EQUW trap_break, finished, interrupt
