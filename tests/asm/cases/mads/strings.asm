    opt h-
    org $2000
    dta c'A'*,d'A1',"A",'it''s','ab'+1  ; bytes: C1 21 11 21 69 74 27 73 62 63
