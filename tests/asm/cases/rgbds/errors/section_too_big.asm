SECTION "a", ROMX  ; error: 2 bytes past the end of ROMX
ds $4002
