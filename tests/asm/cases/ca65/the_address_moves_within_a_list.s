.word *, *     ; bytes: 00 10 02 10
.byte "a", <*  ; bytes: 61 05
