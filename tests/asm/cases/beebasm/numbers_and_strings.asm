ORG &2000
EQUS STR$(1.5) + STR$~(255) + STRING$(2, CHR$(65)), VAL("0xCg") + VAL("0x"), EVAL("2*3")  ; bytes: 31 2E 35 46 46 41 41 0C 06
