    opt h-
    org $2000
    inw $80        ; bytes: E6 80 D0 02 E6 81
    dew $80        ; bytes: A5 80 D0 02 C6 81 C6 80
    cpw $80 #$102  ; bytes: A5 81 C9 01 D0 04 A5 80 C9 02
