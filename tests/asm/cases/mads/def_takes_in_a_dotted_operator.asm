    opt h-
    org $2000
one = 1
    .if .def one .and .def one  ; warning: write (.def one)
    dta 1
    .endif
    .if (.def one) .and (.def one)
    dta 2  ; bytes: 02
    .endif
    .if .not .def one .and .not .def two  ; warning: part of the name
    dta 3  ; bytes: 03
    .endif
