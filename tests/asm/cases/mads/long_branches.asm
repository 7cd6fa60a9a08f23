    opt h-
    org $2000
    jeq *      ; bytes: F0 FE
    jne $3000  ; bytes: F0 03 4C 00 30
