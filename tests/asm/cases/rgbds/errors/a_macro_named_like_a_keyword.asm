MACRO halt  ; error: a call of 'halt' would be read as a keyword
ENDM
For: MACRO  ; error: a call of 'For' would be read as a keyword
ENDM
