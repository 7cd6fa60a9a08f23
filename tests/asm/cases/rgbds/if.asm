SECTION "code", ROM0[0]
IF 0
    ?! (
ELIF 1
    db 2  ; bytes: 02
ELIF 1
    db 3
ELSE
    db 4
ENDC
