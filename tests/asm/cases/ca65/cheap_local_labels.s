one:
@a: bne @a  ; bytes: D0 FE
two: nop    ; bytes: EA
@a: bne @a  ; bytes: D0 FE
