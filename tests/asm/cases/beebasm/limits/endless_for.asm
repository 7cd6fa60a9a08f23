ORG &2000
FOR i, 0, 1e30 : NEXT  ; error: may run at most 500,000 times
