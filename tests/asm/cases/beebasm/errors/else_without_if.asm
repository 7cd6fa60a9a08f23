ORG &2000
ELSE  ; error: this ELSE has no IF
