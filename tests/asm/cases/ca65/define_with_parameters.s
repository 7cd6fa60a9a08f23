.define sum(p, q) p+q
.byte sum(1, 2)*2  ; bytes: 06
