ORG &2000
IF 0
    ?! (
    IF x
    ELSE
    ENDIF
ELSE
    NOP  ; bytes: EA
ENDIF
