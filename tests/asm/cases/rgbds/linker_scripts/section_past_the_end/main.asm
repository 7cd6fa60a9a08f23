SECTION "a", ROMX  ; error: section 'a', of 3 bytes, runs 2 bytes past the end of ROMX
A1: ds 3, 1
SECTION "b", ROMX
B1: ds 5, 2
