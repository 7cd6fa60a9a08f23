 opt h-
 org $2000
 run equ *
 add equ 7
 jmp run      ; bytes: 4C 00 20
 lda add      ; bytes: A5 07
set = 5
 lda set      ; bytes: A5 05
 lda set+1    ; bytes: A5 06
 lda set +1   ; warning: this sets a variable 'lda'
 dta lda      ; bytes: 01
