    opt h-
    org $2000
    lda later    ; bytes: A5 02
    lda.w later  ; bytes: AD 02 00
    lda a:later  ; bytes: AD 02 00
later = 2
