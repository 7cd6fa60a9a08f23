.include "file_includes_itself.s"  ; error: 256 deep
