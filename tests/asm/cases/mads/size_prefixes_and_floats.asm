    opt h-
    org $2000
    lda.w z:$80           ; bytes: A5 80
    .dbyte 1 +2           ; bytes: 00 01 00 02
    .fl 386.812266757918  ; bytes: 41 03 86 81 22 67
