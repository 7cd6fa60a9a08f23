    opt h-
    org $2000
    opt r+  ; error: 'opt r+' is not supported
