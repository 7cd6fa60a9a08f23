SECTION "code", ROM0[0]
jr On  ; error: by 1 byte
ds 128
On:
