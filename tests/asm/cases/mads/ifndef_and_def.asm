    opt h-
    org $2000
    .ifndef n
n = 3
    .endif
    dta n, .def n, .def other  ; bytes: 03 01 00
