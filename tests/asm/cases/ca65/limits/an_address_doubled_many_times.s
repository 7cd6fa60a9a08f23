v .set *
.repeat 63
    v .set v + v
.endrep
.byte v  ; bytes: 00
