SECTION "code", ROM0[0]
Top: ds 200
jr Top  ; error: by 74 bytes
