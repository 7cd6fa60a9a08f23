ORG &2000
IF 1  ; error: this IF has no ENDIF
