    opt h-
    org $2000
    lda speed: #4  ; bytes: A9 04
    sta speed      ; bytes: 8D 01 20
