ORG 0
MACRO skip n  ; error: would be read as a keyword
ENDMACRO
