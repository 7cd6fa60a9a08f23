    opt h-
    org $2000
    :3 dta #*2
    .rept 2,#+5
n:1     dta :1
    .endr
    dta l(n6)
; bytes: 00 02 04  05 06  04
