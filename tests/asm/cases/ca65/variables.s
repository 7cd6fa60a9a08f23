.word v  ; bytes: 01 00
v .set 1
v .set 2
.word v  ; bytes: 02 00
