; differs: MADS reads a negative symbol as unsigned, and so finds it too big.
    opt h-
    org $2000
    nop               ; bytes: EA
n = -10
    lda #n            ; bytes: A9 F6
    dta n+20, a(n*2)  ; bytes: 0A EC FF
