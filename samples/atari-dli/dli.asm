; A sunset behind a GRAPHICS 2 screen. The background has one colour register, so ten display list
; interrupts give it a new value for each row of text.

        .ifndef SYNC
SYNC = 1                        ; 0 leaves out the wait for the end of the line
        .endif
        .ifndef FROM_VBI
FROM_VBI = 1                    ; 0 turns the interrupts on in the middle of the picture
        .endif

BANDS = 10

        icl "system.inc"

        .zpvar band, saved_a, saved_x .byte = $80
        .zpvar list .word

        org $2000

; It starts on the last scan line of a row, and has the next row's colour ready when that ends.
dli     sta saved_a
        stx saved_x
        ldx band
        lda colours,x
        .if SYNC
        sta WSYNC
        .endif
        sta COLBK
        inx
        cpx #BANDS
        sne:ldx #0
        stx band
        ldx saved_x
        lda saved_a
        rti

colours dta $82, $64, $54, $44, $36, $26, $28, $2A, $94, $92

; The handler counts its interrupts, so the first must be the top one.
vbi     mva #NMI_DLI|NMI_VBI NMIEN
        jmp XITVBV

start   jsr open_screen
        mva #$80 COLOR4         ; the vertical blank puts this back in COLBK for the top rows
        mva #$0E COLOR0
        mva #0 band
        jsr mark_rows
        mwa #dli VDSLST
        .if FROM_VBI
        lda #DEFERRED
        ldx #>vbi
        ldy #<vbi
        jsr SETVBV
        .else
        jsr wait_for_the_middle
        mva #NMI_DLI|NMI_VBI NMIEN
        .endif
idle    jmp idle

; The list has three blank instructions, and then the first row with its two bytes of address.
.proc mark_rows
        mwa SDLSTL list
        ldy #6
@       lda (list),y
        ora #$80
        sta (list),y
        iny
        cpy #6+BANDS
        bne @-
        rts
.endp

.proc wait_for_the_middle
        lda RTCLOK+2
        cmp:req RTCLOK+2        ; ANTIC gets the new list in the vertical blank
        lda #120/2
        cmp:rne VCOUNT
        rts
.endp

        icl "screen.asm"

        run start
