ORG &2000
EQUB TRUE, FALSE, NOT(1), 2<>2, "a"<"b", SGN(-5), ABS(-5)  ; bytes: FF 00 FE 00 FF FF 05
