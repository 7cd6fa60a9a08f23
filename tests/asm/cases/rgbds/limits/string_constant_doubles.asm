DEF s EQUS "s s"
s  ; error: 64 deep
