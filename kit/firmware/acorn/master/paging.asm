\ The entries to the VDU driver, which the filing systems' RAM may be covering.

PRIVATE_RAM = &80
ACCCON = &FE34
SHADOW_SHOWN = &01 : SHADOW_FOR_DRIVER = &02 : SHADOW_FOR_ALL = &04 : FILING_RAM = &08

PRIVATE_FONT = &8800                \ a page for each 32 characters, from character 0
USER_PAGE = &0E

\ Calls a routine with the driver and its font paged in. A, X and Y pass both ways, and C back.
MACRO IN_DRIVER routine
    PHA : PHA : PHA                 \ the first two become the paging to go back to
    PHX : TSX
    LDA ACCCON : AND #FILING_RAM : STA &104, X : TRB ACCCON
    LDA rom_select_copy : STA &103, X
    ORA #PRIVATE_RAM : STA rom_select_copy : STA ROMSEL
    PLX : PLA
    JSR routine
    JMP leave_driver
ENDMACRO

.leave_driver
    PHA : PHX : TSX
    LDA &103, X : STA rom_select_copy : STA ROMSEL
    LDA &104, X : TSB ACCCON
    LDA &102, X : STA &104, X
    PLX : PLA : PLA : PLA
    RTS

.paged_write_character
    IN_DRIVER write_character

.paged_osword
{
    CMP #10 : BEQ driver            \ a character's definition
    CMP #12 : BEQ driver            \ the palette
    JMP osword
.driver
    IN_DRIVER osword
}

.paged_osbyte
{
    CMP #20 : BEQ whole_font
    CMP #132 : BEQ screen_base
    CMP #133 : BEQ base_for_mode
    CMP #135 : BEQ driver
    JMP osbyte
.whole_font
    LDA #&0F : STA font_in_ram
    LDA #20
    RTS
.screen_base
    PHA : LDA vdu_status : AND #VDU_SHADOW : BRA shadow_or_not
.base_for_mode
    PHA : TXA : JSR wants_shadow
.shadow_or_not
    BEQ in_main_memory
    PLA : LDX #0 : LDY #&80
    RTS
.in_main_memory
    PLA
.driver
    IN_DRIVER osbyte
}
