SECTION "World State", WRAM0
ds SIZEOF("World State")  ; error: 'SIZEOF("World State")' is not known until link time
