    opt h-
    org $2000
    phx  ; error: 'phx' is not supported: it is for the 65816
