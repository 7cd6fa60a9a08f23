ORG &2000
FOR i, 0, 1 : .*out : NEXT  ; error: cannot be lifted
