"""The SAA5050 teletext character generator: a byte a microsecond in, and coloured dots out.

`decoder` follows a row's control codes, and `shapes` holds what each character looks like. The
glyphs are our own. Boxes show nothing, as the chip is wired in a BBC Micro.
"""
