    opt h-
    org $2000
    asl           ; bytes: 0A
    rol @         ; bytes: 2A
    lda <$1234+1  ; bytes: A9 35
    ldx >$12ff+1  ; bytes: A2 13
    lda #-1       ; bytes: A9 FF
