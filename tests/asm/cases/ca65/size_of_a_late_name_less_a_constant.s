n = l
l = $1005
lda n - $1000,x  ; bytes: B5 05
