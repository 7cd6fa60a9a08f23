ORG &2000
INCBIN "."  ; error: cannot read '.'
