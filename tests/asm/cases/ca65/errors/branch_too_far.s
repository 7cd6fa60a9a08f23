bne far  ; error: out of range by 3 bytes
.res 130
far:
