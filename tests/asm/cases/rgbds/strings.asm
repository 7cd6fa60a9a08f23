SECTION "code", ROM0[0]
db "a;\"\n", #"\n" ; it's "  ; bytes: 61 3B 22 0A 5C 6E
