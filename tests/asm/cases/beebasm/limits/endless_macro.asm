ORG &2000
MACRO m : m : m : ENDMACRO : m  ; error: may nest only 256 deep
