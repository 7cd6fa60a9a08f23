    opt h-
    org $2000
    .if later+1 = $2002
        nop
    .endif
later rts  ; bytes: 60
