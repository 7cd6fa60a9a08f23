SECTION FRAGMENT "f", ROMX, BANK[3]
Two: ds 1  ; label: 03:4003 Two
