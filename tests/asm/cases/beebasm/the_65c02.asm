ORG &2000
CPU 1
STZ 1     ; bytes: 64 01 ; warning: the 6502 in the machine 'bbc' does not have this instruction
LDA (2)   ; bytes: B2 02
INC A     ; bytes: 1A
DEA       ; bytes: 3A
BRA P%    ; bytes: 80 FE
EQUB CPU  ; bytes: 01
