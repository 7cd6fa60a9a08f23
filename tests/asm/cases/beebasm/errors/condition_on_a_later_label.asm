ORG &2000
IF later : ENDIF : .later  ; error: 'later' is needed here
