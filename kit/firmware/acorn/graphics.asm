\ The traps for graphics. The CPU runs the code after a JAM only if Python has nothing to draw.

.trap_graphics_plot         EQUB JAM : CLC : JMP (VDUV)
.trap_graphics_clear        EQUB JAM : RTS
.trap_graphics_window       EQUB JAM : RTS
.trap_graphics_origin       EQUB JAM : RTS
.trap_graphics_control      EQUB JAM : JMP (vdu_routine)
.graphics_character         JSR find_glyph
.trap_graphics_character    EQUB JAM : RTS

\ Takes 32 cycles for each count in Y (high) and X.
.spend_time
{
    INX : INY
.count
    JSR do_nothing : JSR do_nothing : BIT cell
    DEX : BNE count
    DEY : BNE count
    RTS
}

.join_cursors
{
    LDA last_pixel : BEQ done
    LDA vdu_status : ORA #VDU_JOINED : STA vdu_status
    LDX #0 : JMP switch_cursor
.done
    RTS
}

.separate_cursors
{
    LDA last_pixel : BEQ done
    LDA vdu_status : AND #LO(NOT(VDU_JOINED)) : STA vdu_status
    LDX #1 : JMP switch_cursor
.done
    RTS
}

.set_graphics_colour
{
    LDY #0 : BIT queue_end - 1 : BPL P% + 3 : INY
    LDA last_colour : BEQ done
    AND queue_end - 1 : CLC : ADC last_colour : TAX
    LDA solid_bytes - 1, X : STA graphics_colours, Y
    LDA queue_end - 2 : STA graphics_actions, Y
.done
    RTS
}

.default_graphics_colours
    LDA foreground : STA graphics_colours
    LDA #0 : STA graphics_colours + 1 : STA graphics_actions : STA graphics_actions + 1
    RTS

\ The window becomes the screen, and the origin and the cursors go to its corner.
.default_graphics_window
{
    LDA #0 : LDX #3
.byte
    STA graphics_window, X : STA graphics_window + 4, X : STA graphics_origin, X
    STA graphics_cursor, X : STA old_graphics_pixel, X : STA graphics_pixel, X
    DEX : BPL byte
    STX graphics_window + 6
    LDX mode
    LDA last_pixels_low, X : STA graphics_window + 4
    LDA last_pixels_high, X : STA graphics_window + 5
    RTS
.last_pixels_low    EQUB &7F, &3F, &9F, &4F, &3F, &9F, &4F, &4F
.last_pixels_high   EQUB   2,   1,   0,   0,   1,   0,   0,   0
}
