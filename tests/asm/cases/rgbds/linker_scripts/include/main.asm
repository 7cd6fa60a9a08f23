SECTION "a", ROMX
A1: ds 3, 1  ; label: 04:4005 A1
SECTION "b", ROMX
B1: ds 5, 2  ; label: 04:4000 B1
