ORG &2000
LDA #1      ; bytes: A9 01
LDA 2       ; bytes: A5 02
LDA 3,X     ; bytes: B5 03
LDX 4,Y     ; bytes: B6 04
LDA &105    ; bytes: AD 05 01
LDA &106,X  ; bytes: BD 06 01
LDA 7,Y     ; bytes: B9 07 00
LDA (8,X)   ; bytes: A1 08
LDA (9),Y   ; bytes: B1 09
JMP (&10A)  ; bytes: 6C 0A 01
