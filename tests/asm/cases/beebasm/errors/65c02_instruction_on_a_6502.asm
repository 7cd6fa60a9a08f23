ORG &2000
STZ 1  ; error: needs a 65C02
