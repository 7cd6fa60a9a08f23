\ OSWRSC and OSRDSC, which reach whichever screen the VDU driver is drawing in. Only code in the ROM
\ below &E000 sees that screen, so the filing systems' RAM has to be paged out for the access.

screen_pointer = &D6

\ Calls a routine with the driver's ROM paged in. A passes both ways, and X and Y are kept.
MACRO IN_DRIVER_ROM routine
    PHX : TAX
    LDA ACCCON : AND #FILING_RAM : PHA : TRB ACCCON
    TXA : JSR routine : TAX
    PLA : TSB ACCCON
    TXA : PLX
    RTS
ENDMACRO

\ OSWRSC: stores A at (&D6),Y.
.write_screen
    IN_DRIVER_ROM store_on_screen

\ OSRDSC is OSRDRM under another name. Below &8000 it reads the screen.
.read_screen_or_slot
    BIT slot_pointer + 1 : BPL P% + 5 : JMP read_slot
    IN_DRIVER_ROM load_from_screen

ORG &C300                           \ between the font and the rest of the driver
.store_on_screen    STA (screen_pointer), Y : RTS
.load_from_screen   LDA (slot_pointer) : RTS

ORG &FFB3
.OSWRSC JMP write_screen
CLEAR OSRDRM, OSRDRM + 3
ORG OSRDRM : JMP read_screen_or_slot
