\ The shadow screen: modes 128 and up, and the calls that choose between the two screens.

VDU_SHADOW = &10                    \ in vdu_status
shadow_is_optional = &27F           \ 0 makes every mode a shadow mode
driven_screen = &28A : shown_screen = &28B  \ 0 for the mode's own, 1 for main, 2 for shadow
asked_mode = &331

\ Returns the mode that a program gets if it asks for mode A.
.choose_mode
    STA asked_mode
    AND #7
    RTS

\ Returns VDU_SHADOW if mode A would be a shadow mode, or else 0, and sets Z by that.
.wants_shadow
{
    ASL A : BCS shadow
    LDA shadow_is_optional : BEQ shadow
    LDA #0
    RTS
.shadow
    LDA #VDU_SHADOW
    RTS
}

.program_mode
    LDA asked_mode : JSR wants_shadow : TSB vdu_status
    STZ driven_screen : STZ shown_screen
    LDY #0 : LDA #SHADOW_SHOWN + SHADOW_FOR_DRIVER : JSR point_at_screen
    JMP program_video

\ Sets the bits A of ACCCON if screen Y is the shadow one, and clears them if not.
.point_at_screen
{
    CPY #1 : BEQ main
    BCS shadow
    PHA : LDA vdu_status : AND #VDU_SHADOW : CMP #VDU_SHADOW : PLA : BCC main
.shadow
    TSB ACCCON
    RTS
.main
    TRB ACCCON
    RTS
}

.choose_accessed_screen
    LDY #1 : TXA : BEQ P% + 3 : INY
    LDA #SHADOW_FOR_ALL
    BRA point_at_screen

.choose_driven_screen
    TXA : TAY : LDX driven_screen : STY driven_screen
    LDA #SHADOW_FOR_DRIVER
    BRA point_at_screen

.choose_shown_screen
    TXA : TAY : LDX shown_screen : STY shown_screen
    LDA #SHADOW_SHOWN
    BRA point_at_screen

.choose_shadow_modes
    TXA : LDX shadow_is_optional : STA shadow_is_optional
    RTS
