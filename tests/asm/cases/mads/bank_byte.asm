    opt h-
    org $2000
    lda ^$123456  ; bytes: A9 12
