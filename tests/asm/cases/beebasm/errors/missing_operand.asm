ORG &2000
ASL  ; error: ASL takes:
