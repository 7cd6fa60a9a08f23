    opt h-
    org $2000
    opt f+
    nop
    .ds 2
    nop
    .align 8,1
; bytes: EA  FF FF  EA  01 01 01 01
