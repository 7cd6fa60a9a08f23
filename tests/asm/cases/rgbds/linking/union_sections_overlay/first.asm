SECTION UNION "u", HRAM
One: ds 3   ; label: 00:FF80 One
SECTION "n", HRAM
Next: ds 1  ; label: 00:FF89 Next
