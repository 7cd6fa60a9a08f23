ORG &2000
EQUB 10^400  ; error: too big
