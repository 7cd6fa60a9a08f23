ORG &2000
EQUS "a:""\;", ':', '"' \ it's "  ; bytes: 61 3A 22 5C 3B 3A 22
