nop       ; bytes: EA
.org 8
.align 4  ; bytes: 00 00 00 ; warning: .align counts from the segment's start
.word *   ; bytes: 0B 00
