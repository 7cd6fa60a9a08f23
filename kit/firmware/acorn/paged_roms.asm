\ Calls into the paged ROM slots. Only sideways RAM can have code, once a program has loaded it.

FIRST_RAM_SLOT = 4 : LAST_RAM_SLOT = 7
SERVICE_ENTRY = &8003
SERVICE_UNKNOWN_BYTE = 7 : SERVICE_UNKNOWN_WORD = 8
EXTENDED_VECTORS = &D9F : EXTENDED_ENTRIES = &FF00

\ OSBYTE 143: offers call X to each slot that the table of types says has a service entry. Returns 0
\ in X, and sets Z, if one takes it.
.offer_service
{
    LDA rom_select_copy : PHA
    TXA : LDX #LAST_RAM_SLOT
.slot
    PHA : LDA rom_types, X : ASL A : PLA : BCC next
    JSR select_slot : JSR SERVICE_ENTRY
    TAX : BEQ done
    LDX rom_select_copy
.next
    DEX : CPX #FIRST_RAM_SLOT : BCS slot
    LDA #&FF
.done
    STA dispatch : PLA : TAX : JSR select_slot
    LDX dispatch
    RTS
}

\ OSRDRM: returns in A the byte at (&F6) in slot Y.
.read_slot
    LDA rom_select_copy : PHA
    TYA : TAX : JSR select_slot
    LDY #0 : LDA (slot_pointer), Y : TAY
    PLA : TAX : JSR select_slot
    TYA : LDY #0
    RTS

\ A vector that points at its entry from &FF00 leads to an address and a slot in the table at &D9F.
\ Above the caller's registers go: the routine's address less one, the way back, and the old slot.
.enter_extended_vector
    PHA : PHA : PHA : PHA           \ with the entry's own return address, that makes six bytes
    PHP : PHA : TXA : PHA : TYA : PHA
    TSX : LDY &109, X               \ the entry's last byte, which is also its slot's in the table
    LDA rom_select_copy : STA &109, X
    LDA #HI(leave_extended_vector - 1) : STA &108, X
    LDA #LO(leave_extended_vector - 1) : STA &107, X
    SEC : LDA EXTENDED_VECTORS - 2, Y : SBC #1 : STA &105, X
    LDA EXTENDED_VECTORS - 1, Y : SBC #0 : STA &106, X
    LDX EXTENDED_VECTORS, Y : JSR select_slot
    PLA : TAY : PLA : TAX : PLA : PLP
    RTS

.leave_extended_vector
    PHP : PHA : TXA : PHA
    TSX : LDA &103, X : STA &105, X \ the flags go in the spare byte
    LDA &104, X : PHA
    LDA &102, X : STA &104, X       \ and A where the slot was
    PLA : TAX : JSR select_slot
    PLA : TAX : PLA : PLA : PLA : PLP
    RTS

paged_roms_end = P%
ORG EXTENDED_ENTRIES
FOR vector, 0, 26 : JSR enter_extended_vector : NEXT
ORG paged_roms_end
