    org $2000
    rts
    ini $2000
    nop
; executable: FF FF  00 20 00 20 60  E2 02 E3 02 00 20  01 20 01 20 EA
