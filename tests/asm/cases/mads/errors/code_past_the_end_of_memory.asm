    opt h-
    org $2000
    org $ffff
    lda #1  ; error: runs past $FFFF
