ORG &2000
EQUB SQR(-1)  ; error: SQR(-1) has no value
