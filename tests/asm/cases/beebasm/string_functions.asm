ORG &2000
s$ = "Hello"
EQUS LEFT$(s$,1), MID$(s$,2,2), RIGHT$(UPPER$(s$),1), LEN(s$), ASC(s$)  ; bytes: 48 65 6C 4F 05 48
