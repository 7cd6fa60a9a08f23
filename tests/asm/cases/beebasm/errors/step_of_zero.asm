ORG &2000
FOR i, 0, 1, 0 : NEXT  ; error: the step cannot be zero
