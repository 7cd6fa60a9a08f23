ORG &2000
n = 300 : MACRO m : EQUB n : ENDMACRO : m  ; error: 300 does not fit in a byte
