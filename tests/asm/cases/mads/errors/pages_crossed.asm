    opt h-
    org $2000
    .pages
        :257 nop
    .endpg  ; error: crosses a page
