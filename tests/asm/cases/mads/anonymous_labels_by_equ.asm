; differs: MADS 2.0.4 accepts this, but 2.1 asks for a name.
 opt h-
 org $2000
@ equ *
 jmp @+  ; bytes: 4C 06 20
 jmp @-  ; bytes: 4C 00 20
@ equ *
