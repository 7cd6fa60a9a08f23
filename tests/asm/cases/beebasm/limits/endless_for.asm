ORG &2000
FOR i, 0, 1e30 : NEXT  ; error: may run only 500,000 times
