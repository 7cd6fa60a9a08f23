SECTION "code", ROM0[0]
dw `01230123  ; bytes: 55 33
OPT g.xXO
dw `OOOO..xX  ; bytes: F2 F1
