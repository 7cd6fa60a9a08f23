ORG &2000
FOR i,0,1 : BCC on : NOP : .on : NEXT
; bytes: 90 01 EA  90 01 EA
