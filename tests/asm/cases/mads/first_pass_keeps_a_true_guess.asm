    opt h-
    org $2000
    .if later+1 = 1 .or later = $2001
        nop
    .endif
later rts  ; bytes: 60
