ORG &2000
MACRO m  ; error: this MACRO has no ENDMACRO
