ORG &2000
ALIGN 3  ; error: power of two
