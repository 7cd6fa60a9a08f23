.define p p
.byte p  ; error: expands without end
