ORG &2000
SOURCELINE 5 : NOP  ; error: must be the last statement on its line
