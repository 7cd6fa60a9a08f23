INCLUDE "file_includes_itself.asm"  ; error: 256 deep
