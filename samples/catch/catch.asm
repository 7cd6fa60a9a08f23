; A small game: press START, and catch each ball with the joystick.
;
; It has a fault. A catch draws the whole screen again, which takes more than a frame.
; Set REDRAW to 0 for the remedy.

        .ifndef REDRAW
REDRAW = 1
        .endif

RTCLOK = $14                    ; counts frames
SAVMSC = $58                    ; the screen's address
STICK0 = $278
CONSOL = $D01F

COLUMNS = 40
ROWS = 24
BAT_ROW = 22
BAT_WIDTH = 5
DIGIT_0 = $10                   ; these are ANTIC's codes, not ASCII
DOT = $0E
BALL = $54
BAT = $80

        org $80
lives   .ds 1
score   .ds 1                   ; in decimal digits
bat_x   .ds 1
ball_x  .ds 1
ball_y  .ds 1
pointer .ds 2

        org $2000
start   jsr draw_sky
title   ldy #prompt_end-prompt-1
letter  mva prompt,y (SAVMSC),y
        dey
        bpl letter
        lda CONSOL
        lsr                     ; START is bit 0, and low while it is down
        bcs title

        mva #3 lives
        mva #0 score
        mva #1 ball_y
        mva #18 bat_x
        mva #20 ball_x
        jsr draw_sky
        jsr draw_score

game_loop
        lda RTCLOK
wait    cmp RTCLOK
        beq wait
        jsr move_bat
        lda RTCLOK
        and #3                  ; the ball falls a row in every fourth frame
        bne game_loop
        jsr move_ball
        lda lives
        bne game_loop
game_over
        jmp start

move_bat
        lda #0
        jsr draw_bat
        ldx bat_x
        lda STICK0              ; a bit is low while its switch is closed
        and #%0100
        bne not_left
        txa
        beq not_left
        dex
not_left
        lda STICK0
        and #%1000
        bne not_right
        cpx #COLUMNS-BAT_WIDTH
        beq not_right
        inx
not_right
        stx bat_x
        lda #BAT
draw_bat
        ldx #BAT_ROW
        jsr find_row
        ldy bat_x
        ldx #BAT_WIDTH
segment sta (pointer),y
        iny
        dex
        bne segment
        rts

move_ball
        ldx ball_y
        ldy ball_x
        jsr draw_star
        inx
        cpx #BAT_ROW
        bcc falling
        jsr land
        ldx #1
falling stx ball_y
        ldy ball_x
        lda #BALL
        jmp plot

land    lda ball_x
        sec
        sbc bat_x
        cmp #BAT_WIDTH
        bcc caught
        dec lives
        jmp next_ball
caught  jsr add_point
        .if REDRAW
        jsr draw_sky
        .endif
next_ball
        lda ball_x
        clc
        adc #13
        cmp #COLUMNS
        scc:sbc #COLUMNS
        sta ball_x

draw_score
        ldy #status_end-status-1
word    mva status,y (SAVMSC),y
        dey
        bpl word
        lda score
        :4 lsr
        ldy #6
        jsr draw_digit
        lda score
        iny
        jsr draw_digit
        lda lives
        ldy #16
draw_digit
        and #$0F
        ora #DIGIT_0
        sta (SAVMSC),y
        rts

add_point
        sed
        lda score
        clc
        adc #1
        sta score
        cld
        rts

draw_sky
        ldx #ROWS-1
row     ldy #COLUMNS-1
cell    jsr draw_star
        dey
        bpl cell
        dex
        bpl row
        rts

; Draws the background at row X and column Y.
draw_star
        tya
        eor star_columns,x
        and #15
        seq:lda #DOT
        eor #DOT
plot    jsr find_row
        sta (pointer),y
        rts

; Points at row X, and keeps every register.
find_row
        pha
        clc
        lda SAVMSC
        adc row_low,x
        sta pointer
        lda SAVMSC+1
        adc row_high,x
        sta pointer+1
        pla
        rts

row_low      :ROWS dta l(#*COLUMNS)
row_high     :ROWS dta h(#*COLUMNS)
star_columns :ROWS dta [#*#*#+#*6]&15
prompt  dta d'PRESS START'
prompt_end
status  dta d'SCORE 00  LIVES 0  '
status_end

        run start
