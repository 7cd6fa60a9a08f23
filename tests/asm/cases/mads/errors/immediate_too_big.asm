    opt h-
    org $2000
    lda #256  ; error: 256 does not fit in a byte
