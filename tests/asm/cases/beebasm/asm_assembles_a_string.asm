ORG &2000
ASM "LDA #" + STR$(7)  ; bytes: A9 07
