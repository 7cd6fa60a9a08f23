.zeropage
.res 257  ; error: overflows 'ZP' by 1 byte
