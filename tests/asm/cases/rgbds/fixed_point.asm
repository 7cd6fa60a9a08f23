SECTION "code", ROM0[0]
dl 1.5, MUL(1.5, 3.0), DIV(1.0, 4.0), SIN(0.25), ROUND(-2.5)  ; bytes: 00 80 01 00 00 80 04 00 00 40 00 00 00 00 01 00 00 00 FD FF
dw 1.5q8                                      ; bytes: 80 01
