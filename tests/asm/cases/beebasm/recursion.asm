ORG &2000
MACRO down n
    EQUB n : IF n : down n-1 : ENDIF
ENDMACRO
down 2  ; bytes: 02 01 00
