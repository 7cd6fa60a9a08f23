n = l & $FF00
l = 5
lda n,x  ; bytes: B5 00
