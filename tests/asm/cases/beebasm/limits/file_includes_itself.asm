ORG &2000
INCLUDE "file_includes_itself.asm"  ; error: may nest only 256 deep
