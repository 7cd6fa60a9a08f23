ORG &2000
MACRO m : m : m : ENDMACRO : m  ; error: nested more than 256 deep
