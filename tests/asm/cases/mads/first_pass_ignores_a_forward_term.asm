    opt h-
    org $2000
    .if $2001-later <> 1
        nop  ; bytes: EA
    .endif
later rts    ; bytes: 60
