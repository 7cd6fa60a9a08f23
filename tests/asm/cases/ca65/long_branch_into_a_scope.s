.macpack longbranch
.scope s
    l: nop  ; bytes: EA
.endscope
jeq s::l    ; bytes: F0 FD
