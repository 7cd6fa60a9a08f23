ORG &2000
EQUS later  ; error: the size of this depends on a symbol that is defined later
.x
later = "abc"
