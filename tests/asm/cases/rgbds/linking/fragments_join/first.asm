SECTION FRAGMENT "f", ROMX
One: ds 3  ; label: 03:4000 One
