ORG &2000
INCLUDE "file_includes_itself.asm"  ; error: nested more than 256 deep
