m = n + 2
n = -1
lda m,x  ; bytes: B5 01
