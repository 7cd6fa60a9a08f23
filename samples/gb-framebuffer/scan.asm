; The CPU cannot reach VRAM while the PPU draws, which is for 172 or more of a line's 456 clocks.
; What is left runs from the horizontal blank into the start of the next line: 284 clocks at most.

; Wait for that gap to open, and then for a number of steps more. In the vertical blank there is
; no need to wait. An interrupt would use up the gap, so they stay off until the caller's `ei`.
MACRO waitScan ; steps of 9 M-cycles
    di
.notDrawing\@
    ldh a, [rLY]
    cp ROWS * 8
    jr nc, .open\@
    ldh a, [rSTAT]
    or ~%11 ; the mode is 3 while it draws
    inc a
    jr nz, .notDrawing\@
.drawing\@
    ldh a, [rSTAT]
    rrca
    jr c, .drawing\@
    IF \1
        ld a, \1
    .step\@
        ds 5, 0 ; nop
        dec a
        jr nz, .step\@
    ENDC
.open\@
ENDM
