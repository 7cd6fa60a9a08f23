.import value, __DATA_LOAD__
.word value, __DATA_LOAD__
; bytes: 00 02  04 80  07  FF FF FF
