    opt h-
    org $2000
    lda:cmp:req 20  ; bytes: A5 14 C5 14 F0 FC
    scc:inc $81     ; bytes: 90 02 E6 81
    sne             ; bytes: D0 04
    mva #1 2        ; bytes: A9 01 85 02
