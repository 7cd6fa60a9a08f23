    opt h-
    org $2000
    .local l,$80
        jmp *            ; bytes: 4C 80 00
    .endl
    dta a(l, .adr l, *)  ; bytes: 80 00 00 20 07 20
