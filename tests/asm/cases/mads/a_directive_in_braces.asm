 opt h-
 org $2000
here adc {.adr here}+1 ; bytes: 65 01 ; warning: { } around a directive is 0
