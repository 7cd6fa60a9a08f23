    opt h-
    org $2000
    mwa #0 $80     ; bytes: A9 00 85 80 85 81
    mwx #$102 $ff  ; bytes: A2 02 86 FF A2 01 8E 00 01
