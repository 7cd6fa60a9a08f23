\ The calls for the serial port, the cassette's motor and the joysticks. None of those is connected,
\ so they keep only the system's copies of the registers. Every stick is in the middle.

serial_control_copy = &250 : serial_ula_copy = &282
analogue_channels = &24D : last_converted = &2BE
MOTOR = &80

.select_input
    TXA : AND #1 : LDX input_source : STA input_source
    RTS

.set_receive_rate
    LDA #&38 : BNE P% + 4
.set_send_rate
    LDA #&07
{
    STA dispatch
    TXA : AND #7 : TAX : LDA rates, X
    JMP change_serial_ula
.rates                              \ in both places, from 9600 baud and then from 75 up
    EQUB &24, &3F, &1B, &2D, &09, &36, &12, &24
}
.switch_motor
    LDA #MOTOR : STA dispatch
    CPX #1 : ROR A

\ The bits in `dispatch` become those of A. Returns the old value in X and Y.
.change_serial_ula
    LDX serial_ula_copy : LDY serial_ula_copy
    EOR serial_ula_copy : AND dispatch : EOR serial_ula_copy : STA serial_ula_copy
    RTS

.change_serial_control
    TYA : AND serial_control_copy : EOR call_x
    LDX serial_control_copy : STA serial_control_copy
    RTS

.select_analogue_channels
    LDA #analogue_channels - VARIABLES : JMP set_variable

.convert_channel
    STX last_converted
    RTS

\ X is a channel, or 0 for the buttons and the last channel to be converted.
.read_joystick
    LDY last_converted : TXA : BEQ P% + 6
    LDX #0 : LDY #&80
    RTS

\ Keeps A and Y.
.select_slot
    STX rom_select_copy : STX ROMSEL
    RTS
