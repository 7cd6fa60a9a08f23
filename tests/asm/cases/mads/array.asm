    opt h-
    org $2000
    .array t [4] .byte = 7  ; bytes: 01 07 61 07
        1
        [2] = 'a'
    .enda
