    opt h-
    org $2000
    ?n = 1
    ?n += 2
    dta ?n  ; bytes: 03
    ?n--
    dta ?n  ; bytes: 02
