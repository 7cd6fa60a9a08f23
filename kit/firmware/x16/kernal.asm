\ The KERNAL's interrupt path, and the calls that programs make in tight loops. The rest are served
\ by Python, at an STP whose label starts with trap_ or that is in the jump table.
\ Each call leaves the registers and flags as the real one does, or at least changes the same ones,
\ so that no program comes to rely on a register that a real X16 would change.

CPU 1
STP = &DB : JAM = STP  \ as BASIC's driver calls it
WAI = &CB

VERSION = 49
VERA_ADDR = &9F20
VERA_DATA0 = &9F23
VERA_DATA1 = &9F24
VERA_CTRL = &9F25
VERA_ISR = &9F27
VIA_T1 = &9F04
CHROUT = &FFD2
KEY_BUFFER_SIZE = 10
GET_KEY_CALL = &12
KEYBOARD = 0
SCREEN = 3
JOYSTICKS = 5

INCLUDE "workspace.asm"

\ Between these two, RAM bank 0 is in and interrupts are masked. They keep A, X and Y, and the
\ second gives back the flags as the first found them.
MACRO open_workspace
    PHP : SEI : PHA : LDA ram_bank : STA callers_bank : STZ ram_bank : PLA
ENDMACRO

MACRO close_workspace
    PHA : LDA callers_bank : STA ram_bank : PLA : PLP
ENDMACRO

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
ORG &03B7
.non_maskable
    PHA
    LDA rom_bank : PHA : STZ rom_bank
    JMP (NMINV)
.break
    JMP (CBINV)
.resume
    PLA : STA rom_bank
    PLA : RTI
.exact_end

ORG &E000
.default_handler
    LDA ram_bank : PHA : STZ ram_bank
    JSR copy_controller
    INC jiffies + 2 : BNE counted
    JSR carry_jiffy
.counted
    LDA has_packet : ORA packet : BEQ blink
    JSR trap_take_packet
.blink
    LDA cursor_is_off : BNE take_keys
    DEC blink_count : BNE take_keys
    JSR trap_blink
.take_keys
    STZ fetched_key : LDA has_key : BEQ acknowledge
    JSR trap_next_key_event : JSR offer_key_event : JSR trap_take_key_event
    BRA take_keys
.acknowledge
    PLA : STA ram_bank
    LDA #1 : STA VERA_ISR
    PLY : PLX : PLA : RTI

.count_jiffy
    open_workspace
    INC jiffies + 2 : BNE has_counted
    JSR carry_jiffy
.has_counted
    close_workspace
    RTS

.carry_jiffy
    INC jiffies + 1 : BNE carried
    INC jiffies
.carried
    RTS

.offer_key_event
    JMP (KEYHDL)

.copy_controller
    LDA controller : STA joysticks + 3
    LDA controller + 1 : STA joysticks + 4
    RTS

.finished
    EQUB WAI
    BRA finished

.get_key
    LDA input_device : BNE trap_input_device
.take_key
    open_workspace
    LDA key_count : BEQ got_key
    LDY keys : LDX #0
.shuffle
    LDA keys + 1,X : STA keys,X
    INX : CPX key_count : BNE shuffle
    DEC key_count : TYA
.got_key
    close_workspace
    LDX ram_bank : ORA #0 : CLC : RTS

.trap_input_device EQUB STP : ORA #0 : RTS

\ The next character of a line, which is first typed and edited on the screen.
.read_character
    LDA input_device : BNE trap_input_device
    PHX : PHY
    LDA has_input : BNE have_line
    JSR trap_start_input
.wait_for_key
    JSR get_key : STA cursor_is_off : BNE type
    EQUB WAI : BRA wait_for_key
.type
    JSR trap_type
    LDA has_input : BEQ wait_for_key
.have_line
    JSR trap_next_input
    PLY : PLX : ORA #0 : CLC : RTS

.read_console
    open_workspace
    LDA line_is_whole
    close_workspace
    TAX : BNE trap_next_of_console
    EQUB WAI : JSR take_key : BEQ read_console
.trap_type_on_console EQUB STP : BRA read_console
.trap_next_of_console EQUB STP : RTS

.peek_key
    open_workspace
    LDA keys : LDX key_count
    close_workspace
    CPX #0 : RTS

.put_key
    open_workspace
    LDX key_count : CPX #KEY_BUFFER_SIZE : BCS buffer_is_full
    STA keys,X : INC key_count
.buffer_is_full
    close_workspace
    RTS

.get_modifiers
    open_workspace
    LDA modifiers
    close_workspace
    ORA #0 : RTS

\ SCNKEY and mouse_scan see only what ps2data_fetch has fetched since the last interrupt.
.scan_keyboard
    LDA ram_bank : PHA : STZ ram_bank
    LDA fetched_key : BEQ keyboard_scanned
    JSR offer_key_event : JSR trap_take_key_event
.keyboard_scanned
    PLA : STA ram_bank : LDA #0 : RTS

.scan_mouse
    open_workspace
    LDA packet : BEQ mouse_scanned
    JSR trap_scan_mouse
.mouse_scanned
    close_workspace
    RTS

.check_stop
    open_workspace
    LDA stop_is_down : BEQ stop_checked
    STZ key_count
.stop_checked
    close_workspace
    LDX ram_bank : DEC A : RTS

.extended_call
    PHP : CMP #GET_KEY_CALL : BNE other_call
    PLP : JMP take_key
.other_call
    PLP
.trap_extended_call EQUB STP : RTS

\ entropy_get reads the VIA's timer, so a replay gets the same values.
.get_entropy
    LDA VIA_T1 + 1 : LDX VIA_T1 : PHX
    ASL A : ASL A : EOR VIA_T1 : TAY
    ROR A : ADC VIA_T1 + 1 : EOR VIA_T1 : PLX : RTS

.get_or_set_top
    BCC set_top
    LDX memory_top : LDY memory_top + 1 : LDA bank_count
.set_top
    STX memory_top : STY memory_top + 1 : STA bank_count : RTS

.get_or_set_bottom
    BCC set_bottom
    LDX memory_bottom : LDY memory_bottom + 1
.set_bottom
    STX memory_bottom : STY memory_bottom + 1 : RTS

.find_ports
    LDX #0 : LDY #PORTS : RTS

.restore_vectors
    LDX #LO(first_vectors) : LDY #HI(first_vectors) : CLC
.get_or_set_vectors
{
    PHP : SEI : STX source : STY source + 1 : LDY #vectors_end - CINV - 1
.next
    BCC set
    LDA CINV,Y : STA (source),Y
.set
    LDA (source),Y : STA CINV,Y
    DEY : BPL next
    PLP : RTS
}

\ A call that Python has served whole returns through this, which takes `delay` times 32 cycles.
.leave
{
    PHP : PHX : PHY : LDX delay : LDY delay + 1 : INX : INY
.next
    DEX : BNE wait
    DEY : BEQ done
.wait
    JSR do_nothing : JSR do_nothing : BRA next
.done
    PLY : PLX : PLP : RTS
}

INCLUDE "../basic/driver.asm"
INCLUDE "../basic/commodore/far_call.asm"
INCLUDE "memory.asm"
INCLUDE "framebuffer.asm"

.get_mouse
    open_workspace
    FOR offset, 0, 3 : LDA mouse + offset : STA offset,X : NEXT
    LDA mouse_buttons : LDX #0
    close_workspace
    RTS

.scan_joysticks
    open_workspace
    JSR copy_controller
    close_workspace
    LDX #8 : LDY #0 : LDA ram_bank : RTS

.get_joystick
    open_workspace
    TAX : LDA #&FF : CPX #JOYSTICKS : BCS no_joystick
    LDY joystick_places,X
    LDX joysticks + 1,Y : LDA joysticks,Y : PHA
    LDA joysticks + 2,Y : TAY : PLA
    BRA got_joystick
.no_joystick
    TAX : TAY
.got_joystick
    close_workspace
    PHY : PLY : RTS
.joystick_places
    FOR number, 0, JOYSTICKS - 1 : EQUB 3 * number : NEXT

.read_time
    open_workspace
    LDA jiffies + 2 : LDX jiffies + 1 : LDY jiffies
    close_workspace
    RTS

.set_time
    open_workspace
    STA jiffies + 2 : STX jiffies + 1 : STY jiffies
    close_workspace
    RTS

.set_name
    STA name_length : STX name_address : STY name_address + 1 : RTS

.set_file
    STA logical_file : STX device : STY secondary : RTS

.set_messages
    STA messages
.read_status
    LDA status : RTS

.forget_files
    STZ file_count
.clear_channels
    LDX #SCREEN : CPX output_device : BCS devices_released
.trap_release_drive EQUB STP
.devices_released
    STX output_device
    LDA #KEYBOARD : STA input_device : SEC : RTS

.save
    JSR set_range
    JMP (ISAVE)
.save_without_header
    JSR set_range
.trap_save_without_header EQUB STP : RTS
.set_range
    STX load_address : STY load_address + 1 : TAX
    LDA 0,X : STA save_address : LDA 1,X : STA save_address + 1 : RTS

.load
    STX load_address : STY load_address + 1
    JMP (ILOAD)

.size_of_screen
    LDX columns : LDY rows : RTS

.plot
    BCS read_cursor
    JSR trap_place_cursor
.read_cursor
    LDX row : LDY column
.do_nothing
    RTS

.trap_print
    EQUB STP
    \ The real ROM takes hundreds of cycles a character, and a loop that prints must be as slow.
    PHX : LDX #50
.pause
    DEX : BNE pause
    PLX : ORA #0 : CLC : CLI : RTS

INCLUDE "audio/bell.asm"

.trap_blink EQUB STP : RTS
.trap_next_key_event EQUB STP : RTS
.trap_take_key_event EQUB STP : RTS
.trap_start_input EQUB STP : RTS
.trap_type EQUB STP : RTS
.trap_next_input EQUB STP : RTS
.trap_place_cursor EQUB STP : RTS
.trap_reset_screen EQUB STP : ORA #0 : SEC : RTS
.trap_screen_mode EQUB STP : ORA #0 : RTS
.trap_character_set EQUB STP : ORA #0 : SEC : RTS
.trap_load EQUB STP : ORA #0 : RTS
.trap_open EQUB STP : ORA #0 : RTS
.trap_close EQUB STP : RTS
.trap_choose_input EQUB STP : ORA #0 : RTS
.trap_choose_output EQUB STP : ORA #0 : RTS
.trap_mouse EQUB STP : RTS
.trap_break EQUB STP
.trap_save EQUB STP : RTS
.trap_take_packet EQUB STP : RTS
.trap_scan_mouse EQUB STP : RTS
.trap_close_device EQUB STP : RTS
.trap_look_up_file EQUB STP : RTS
.trap_look_up_secondary EQUB STP : RTS
.trap_reset_chips EQUB STP : RTS
.trap_layout EQUB STP : RTS

INCLUDE "jump_table.asm"
