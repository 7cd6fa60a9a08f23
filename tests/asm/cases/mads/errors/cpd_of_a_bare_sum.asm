    opt h-
    org $2000
    cpd $80 #1+1  ; error: put it all in [ ]
