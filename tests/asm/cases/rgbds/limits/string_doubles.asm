DEF s EQUS "x"
REPT 99
    REDEF s EQUS STRCAT(#s, #s)  ; error: 65,535 bytes
ENDR
