.macro icl  ; error: cannot name a macro
.endm
.macro end  ; error: cannot name a macro
.endm
