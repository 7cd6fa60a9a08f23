ORG &2000
FOR i, 0, 1  ; error: this FOR has no NEXT
