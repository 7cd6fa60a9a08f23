SECTION "b", ROM0
Both::  ; error: also exported from first.asm
