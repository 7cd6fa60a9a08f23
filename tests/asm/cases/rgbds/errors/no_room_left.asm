SECTION "a", HRAM
ds 99
SECTION "b", HRAM  ; error: what is left of HRAM
ds 98
