    opt h-
    org $2000
    m 1 two  ; bytes: 02 01 00 54 57 4F
    .macro m a b
two dta :0,:a,l(:b),c':2'
    .endm
