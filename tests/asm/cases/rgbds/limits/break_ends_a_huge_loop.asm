SECTION "a", ROM0
FOR i, 1 << 30
    IF i == 3
        BREAK
    ENDC
ENDR
db i  ; bytes: 03
