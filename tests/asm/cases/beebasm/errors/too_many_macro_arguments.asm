ORG &2000
MACRO m a : ENDMACRO : m 1, 2  ; error: m takes 1 argument, not 2
