    org $2000
    .var v = 1 .byte
    nop
    org $3000
    rts
; executable: FF FF  00 20 01 20 EA 01  00 30 00 30 60
