 opt h-
 org $2000
@ = *
 jmp @+  ; bytes: 4C 05 00
 jmp @-  ; bytes: 4C 00 20
@ = 5
@ = last
 jmp @-  ; bytes: 4C 09 20
last
