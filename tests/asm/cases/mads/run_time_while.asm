    opt h-
    org $2000
    #while .word $80  ; bytes: A5 81 D0 02 A5 80 F0 04
        nop           ; bytes: EA
    #end              ; bytes: 4C 00 20
