SECTION "a", ROMX
One: ds $3000  ; label: 01:4000 One
SECTION "b", ROMX
Two: ds $2000  ; label: 02:4000 Two
