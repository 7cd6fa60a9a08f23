lda l < 1,x  ; bytes: B5 00
l = 5
