.exportzp g
lda g  ; bytes: AD 03 00
g = 3
