    org $80,$3000
    jmp *
; executable: FF FF  00 30 02 30  4C 80 00
