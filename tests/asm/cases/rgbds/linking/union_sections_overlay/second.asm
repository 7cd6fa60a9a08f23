SECTION UNION "u", HRAM
Two: ds 9  ; label: 00:FF80 Two
