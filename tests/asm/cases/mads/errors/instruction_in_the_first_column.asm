    opt h-
    org $2000
    nop
lda #1  ; error: 'lda' is a label here
