ORG &2000
n = 1 : { IF n : NOP : ENDIF : n = 0 }  ; error: a later definition hides a symbol that this uses
