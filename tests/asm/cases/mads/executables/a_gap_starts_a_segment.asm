    org $2000
go nop
    org $2001
    nop
    .ds 1
    nop
    run go
; executable: FF FF  00 20 01 20 EA EA  03 20 03 20 EA  E0 02 E1 02 00 20
