ORG &2000
NEXT  ; error: this NEXT has no FOR
