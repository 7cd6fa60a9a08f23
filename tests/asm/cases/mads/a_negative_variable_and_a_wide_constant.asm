    opt h-
    org $2000
    nop                     ; bytes: EA
?n = -10
?n += 1
big = 1<<33
    dta l(?n/4),l(big>>30)  ; bytes: FD 00
