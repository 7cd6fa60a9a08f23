    opt h-
    org $2000
    ins 'data.bin',1,2  ; bytes: 42 43
    .get 'data.bin'
    .put [0] = .get[3]
    .sav 2              ; bytes: 44 42
