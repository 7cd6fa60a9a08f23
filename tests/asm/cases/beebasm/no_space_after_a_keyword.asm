ORG &2000
count=7:STAcount:lda#1:EQUB1  ; bytes: 85 07 A9 01 01
