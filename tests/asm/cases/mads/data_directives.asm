    opt h-
    org $2000
    .by +$80 1 'A'  ; bytes: 81 C1
    .sb 'A'         ; bytes: 21
    .cb 'ab'        ; bytes: 61 E2
    .wo 1 2         ; bytes: 01 00 02 00
    .he 0 aa        ; bytes: 00 AA
