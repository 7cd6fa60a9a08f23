.repeat 2, i
    .repeat 2, j
        .byte i*2+j
    .endrep
.endrep
; bytes: 00 01 02 03
