ORG &2000
PUTBASIC "a.bas"  ; error: cannot read 'a.bas'
