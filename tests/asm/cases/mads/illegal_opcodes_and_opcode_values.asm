    opt h-
    org $2000
    lax 1               ; bytes: A7 01
    dop #1              ; bytes: 80 01
    dta {lda #0},{jsr}  ; bytes: A9 20
