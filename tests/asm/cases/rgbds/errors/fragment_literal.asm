SECTION "code", ROM0[0]
call [[ ret ]]  ; error: fragment literals are not supported
