ORG &2000
EQUS "open  ; error: no closing quote
