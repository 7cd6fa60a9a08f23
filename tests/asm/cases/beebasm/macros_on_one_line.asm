; differs: BeebAsm 1.11 fails one of its own assertions when it calls such a macro.
ORG &2000
MACRO m a, b : EQUB a, b : ENDMACRO : a=1:b=2: m b, a                ; bytes: 02 01
MACRO down n : EQUB n : IF n : down n-1 : ENDIF : ENDMACRO : down 2  ; bytes: 02 01 00
