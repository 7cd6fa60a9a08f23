    opt h-
    org $2000
    jsr set  ; bytes: 20 03 20
set rts      ; bytes: 60
