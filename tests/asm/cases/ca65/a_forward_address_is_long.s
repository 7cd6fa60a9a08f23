lda later    ; bytes: AD 02 00
later = 2
lda later    ; bytes: A5 02
lda a:later  ; bytes: AD 02 00
