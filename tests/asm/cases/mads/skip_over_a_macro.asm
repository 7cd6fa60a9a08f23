    opt h-
    org $2000
    .macro two
        inx
        inx
    .endm
    sne:two  ; bytes: D0 02 E8 E8
    rne      ; bytes: D0 FC
    sne      ; bytes: D0 01
    two      ; bytes: E8 E8
