SECTION "a", WRAM0
db 1  ; error: cannot hold code or data
