SECTION "a", ROMX
A1: ds 3, 1  ; label: 03:4000 A1
SECTION "b", ROMX
B1: ds 5, 2  ; label: 03:4012 B1
