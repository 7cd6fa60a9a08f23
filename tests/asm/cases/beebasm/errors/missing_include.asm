ORG &2000
INCLUDE "missing.asm"  ; error: cannot read 'missing.asm': No such file
