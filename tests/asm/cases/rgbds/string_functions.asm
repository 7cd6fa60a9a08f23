SECTION "code", ROM0[0]
db STRLEN("é"), STRUPR("a") ++ "b", STRSLICE("abc", 1, -1), STRFIND("abc", "c")  ; bytes: 01 41 62 62 02
db STRRPL("aa", "a", "z"), STRFMT("%02X", 10), STRCMP("a", "b")  ; bytes: 7A 7A 30 41 FF
