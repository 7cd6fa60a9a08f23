n = $FF00 & l
l = 5
lda n,x  ; bytes: BD 00 00
