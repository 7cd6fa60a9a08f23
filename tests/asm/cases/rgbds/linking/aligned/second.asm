SECTION "c", WRAM0, ALIGN[4]
Row: ds 1   ; label: 00:C010 Row
ds ALIGN[2]
Word: ds 1  ; label: 00:C014 Word
