.feature force_range, c_comments
lda /* all ones */ #-1  ; bytes: A9 FF
