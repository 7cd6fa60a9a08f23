SECTION "code", ROM0[0]
db STRSUB("abcd", 2, 2), STRSUB("abcd", -1), CHARSUB("abc", 3), STRIN("ab", "b")  ; bytes: 62 63 64 63 02
