    opt h-
    org $2000
    .if 0
        any thing (
    .elseif 1
        nop  ; bytes: EA
    .else
        rts
    .endif
