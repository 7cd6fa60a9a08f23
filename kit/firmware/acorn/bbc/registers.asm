\ The registers of the Model B's chips.

CRTC_ADDRESS = &FE00 : CRTC_DATA = &FE01
ULA_CONTROL = &FE20 : ULA_PALETTE = &FE21
ROMSEL = &FE30
PORT_B = &FE40 : PORT_B_DIRECTION = &FE42 : PORT_A_DIRECTION = &FE43
T1_LOW = &FE44
ACR = &FE4B : PCR = &FE4C : IFR = &FE4D : IER = &FE4E : PORT_A = &FE4F
USER_VIA = &20                      \ the distance of its registers from the System VIA's

\ Bits of IFR and IER.
KEY_INTERRUPT = &01 : VSYNC_INTERRUPT = &02 : T1_INTERRUPT = &40 : ENABLE = &80

\ Port B values for the addressable latch: an output's number, plus 8 to set it.
LATCH_SOUND = 0 : LATCH_KEYBOARD = 3 : LATCH_SIZE_LOW = 4 : LATCH_SIZE_HIGH = 5 : LATCH_SET = 8
