SECTION "code", ROM0[0]
INCBIN "absent.bin"  ; error: cannot read 'absent.bin'
