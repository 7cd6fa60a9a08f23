    .segdef s $3000 2
    org $2000
    nop
    .segment s
        rts
    .endseg
    nop
; executable: FF FF  00 20 00 20 EA  00 30 00 30 60  01 20 01 20 EA
