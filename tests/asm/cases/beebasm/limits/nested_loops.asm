FOR i, 0, 999
    FOR j, 0, 999 : NEXT  ; error: may run at most 500,000 times
NEXT
