SECTION "code", ROM0[0]
INCLUDE "absent.inc"  ; error: cannot read 'absent.inc'
