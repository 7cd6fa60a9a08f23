; differs: MADS's manual has empty arguments, but 2.1.8 refuses them
    opt h-
    org $2000
.proc plot(.byte x,y) .reg
    rts          ; bytes: 60
.endp
.proc fill(.byte one,two) .var
    rts          ; bytes: 60
.endp
one = $80
two = $81
    plot ,       ; bytes: 20 00 20
    plot , @     ; bytes: A8 20 00 20
    plot #1 , ,  ; bytes: A2 01 20 00 20
    fill ,#2     ; bytes: A9 02 85 81 20 01 20
