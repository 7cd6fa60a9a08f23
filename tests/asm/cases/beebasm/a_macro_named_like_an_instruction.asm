; differs: BeebAsm needs -w for this name.
ORG &2000
MACRO stack : PHA : ENDMACRO : stack  ; bytes: 48
