ORG &2000
MACRO m a, b
    EQUB a, b
ENDMACRO
a=1:b=2: m b, a  ; bytes: 02 01
