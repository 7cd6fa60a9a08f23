    opt h-
    org $2000
    adw $80 #1   ; bytes: 18 A5 80 69 01 85 80 90 02 E6 81
    sbw $80 $82  ; bytes: 38 A5 80 E5 82 85 80 A5 81 E5 83 85 81
