SECTION "a", ROMX
A1: ds 3, 1  ; label: 01:4001 A1
SECTION "b", ROMX
B1: ds 5, 2  ; label: 01:4004 B1
