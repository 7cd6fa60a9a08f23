ORG &2000
.twice
.twice  ; error: 'twice' is already defined, at label_defined_twice.asm:2
