.byte 1
.bss
.res 1
; bytes: 01 05 AA AA
