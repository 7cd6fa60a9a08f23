    opt h-
    org $2000
    .segdef s $4000 9
    .var v .byte
    .segment s  ; error: while a .var is waiting
