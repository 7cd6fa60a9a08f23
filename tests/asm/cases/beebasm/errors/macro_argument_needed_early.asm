ORG &2000
MACRO m n : SKIP n : ENDMACRO : m later : .later  ; error: depends on a symbol that is defined later
