\ The addresses that the XL's own ROM has for its routines. They were never promised, but programs
\ call them, or change one byte of a vector and count on the other.

MACRO entry address, routine
    ORG address : JMP routine
ENDMACRO

\ The routines that the jump table and the vectors lead to.
entry &C00C, initialise_interrupts
entry &C018, nmi
entry &C02C, irq
entry &C272, set_vector
entry &C290, warm_start
entry &C2AA, reset
entry &C2C8, cold_start
entry &C6B3, disk_command
entry &C933, serial_io
entry &FC19, key_pressed
ORG &C030 : .xl_irq JMP dispatch_irq

\ These have the XL's own cost.
ORG &C0CD
.leave_irq
    PLA
.leave_interrupt
    RTI
ORG &C28A
.leave_vertical_blank
    PLA : TAY : PLA : TAX : PLA : RTI
.leave_vertical_blank_end

\ Prints the line at X and Y on channel 0.
ORG &C642
    STX ICBAL : STY ICBAL + 1
    LDA #PUT_RECORD : STA ICCOM
    LDX #&FF : STX ICBLL : INX
    JMP CIOV

\ The routines that the handlers' tables lead to.
ORG &EF8E
    LDA ICAX2Z : AND #&0F : BPL xl_open_mode
.xl_open_editor
    JMP trap_open_editor
ASSERT xl_open_editor = &EF94
ORG &EF9C : .xl_open_mode JMP open_mode_and_wait  \ A is the mode
entry &F180, trap_screen_get
entry &F1A4, screen_put
entry &F21E, succeed
ORG &F22D : RTS : JMP succeed
entry &F24A, editor_get
ORG &F2B0
.editor_put
    LDY SSFLAG : BNE editor_put
.trap_editor_put EQUB JAM : JMP editor_done  \ with carry set for the buzzer
ORG &F2F8 : LDA #NO_KEY : STA CH  \ forgets a key that is waiting
    JMP keyboard_get
entry &F302, keyboard_get
entry &F9AF, trap_draw
entry &FDFC, keyboard_get  \ the cassette's prompt, without its beeps

entry &F556, buzz
entry &F983, click

ORG &FB51 : .key_table SKIP 3 * 64  \ from keyboard.py
