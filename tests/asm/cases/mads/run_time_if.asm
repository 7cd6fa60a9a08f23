    opt h-
    org $2000
    #if .byte $80 < #1  ; bytes: A5 80 C9 01 B0 04
        nop             ; bytes: EA
    #else               ; bytes: 4C 0B 20
        rts             ; bytes: 60
    #end
