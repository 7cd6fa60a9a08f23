ORG &2000
MACRO put n, to
    LDA #n : STA to
ENDMACRO
put 1, &70 : put 2, later  ; bytes: A9 01 85 70 A9 02 8D 09 20
.later
