SECTION "a", ROMX
A1: ds 3, 1
SECTION "b", ROMX
B1: ds 5, 2
