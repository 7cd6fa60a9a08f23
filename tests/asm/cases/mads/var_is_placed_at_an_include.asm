    opt h-
    org $2000
    .var v=7 .byte  ; bytes: 07
    icl 'empty.inc'
    nop             ; bytes: EA
