\ The assembler does the geometry, and leaves the 6502 lists of lines for `draw.asm` to draw.

list = &72 : pixel = &74
pen_x = &76 : pen_y = &77 : ink = &78
width = &79 : height = &7A : step_x = &7B : error = &7C : remaining = &7D
target_x = &7E : target_y = &7F
glyph = &80

FONT = &C000

\ An ink is a screen byte that is all of one colour.
INK_WHITE = &FF
INK_BLACK = &00 : INK_RED = &0F : INK_YELLOW = &F0 : INK_GREEN = &FF

\ Each entry in the list is a command and two bytes.
DO_END = 0 : DO_MOVE = 1 : DO_DRAW = 2 : DO_INK = 3 : DO_CHARACTER = 4

\ Sets Z after a line's last pixel.
MACRO PLOT
    LDA (pixel), Y : EOR ink : AND masks, X : EOR (pixel), Y : STA (pixel), Y
    DEC remaining
ENDMACRO

MACRO STEP_DOWN
    INY : CPY #8 : BNE same_row
    LDY #0 : INC pixel + 1
.same_row
ENDMACRO

MACRO VIEW picture
    LDX #LO(picture) : LDY #HI(picture) : JSR show_view
ENDMACRO

MACRO SHOW picture
    LDX #LO(picture) : LDY #HI(picture) : JSR draw_list
ENDMACRO

MACRO INK colour : EQUB DO_INK, colour, 0 : ENDMACRO
MACRO MOVE x, y : EQUB DO_MOVE, x + 0.5, y + 0.5 : ENDMACRO
MACRO DRAW x, y : EQUB DO_DRAW, x + 0.5, y + 0.5 : ENDMACRO
MACRO LINE x0, y0, x1, y1 : EQUB DO_MOVE, x0, y0, DO_DRAW, x1, y1 : ENDMACRO

MACRO BOX x0, y0, x1, y1
    EQUB DO_MOVE, x0, y0, DO_DRAW, x1, y0, DO_DRAW, x1, y1
    EQUB DO_MOVE, x0, y0, DO_DRAW, x0, y1, DO_DRAW, x1, y1
ENDMACRO

MACRO TEXT column, row, words
    MOVE column * 8, row * 8
    FOR i, 1, LEN(words) : EQUB DO_CHARACTER, MID$(words, i, 1), 0 : NEXT
ENDMACRO

\ Part of an ellipse, in degrees clockwise from the right. `shear` tips it.
MACRO ARC x, y, across, down, shear, from, to, steps
    FOR i, 0, steps
        angle = RAD(from + (to - from) * i / steps)
        EQUB DO_MOVE - (i > 0), x + across * COS(angle) + 0.5
        EQUB y + down * SIN(angle) + shear * COS(angle) + 0.5
    NEXT
ENDMACRO

MACRO CENTRED row, words
    TEXT (32 - LEN(words)) DIV 2, row, words
ENDMACRO

\ Goes to a point of a solid (starboard, up, forward), as AT_X, AT_Y, SIZE, YAW and PITCH place it.
MACRO CORNER action, x, y, z
    depth = z * COS(YAW) - x * SIN(YAW)
    EQUB action, AT_X + SIZE * (x * COS(YAW) + z * SIN(YAW)) + 0.5
    EQUB AT_Y - SIZE * (y * COS(PITCH) + depth * SIN(PITCH)) + 0.5
ENDMACRO

\ A face of a convex solid, drawn only if it is turned to the viewer. A triangle repeats a corner.
MACRO FACE ax, ay, az, bx, by, bz, cx, cy, cz, dx, dy, dz
    nx = (by - ay) * (cz - az) - (bz - az) * (cy - ay)
    ny = (bz - az) * (cx - ax) - (bx - ax) * (cz - az)
    nz = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
    outwards = SGN(nx * ax + ny * ay + nz * az)
    IF outwards * (ny * SIN(PITCH) - (nz * COS(YAW) - nx * SIN(YAW)) * COS(PITCH)) > 0
        CORNER DO_MOVE, ax, ay, az : CORNER DO_DRAW, bx, by, bz : CORNER DO_DRAW, cx, cy, cz
        CORNER DO_DRAW, dx, dy, dz : CORNER DO_DRAW, ax, ay, az
    ENDIF
ENDMACRO

MACRO COURIER
    FACE -6, -4, 56, 6, -4, 56, 18, 14, -14, -18, 14, -14
    FACE -3, 3.2, 28, 3, 3.2, 28, 8, 8.6, 7, -8, 8.6, 7
    FACE -18, 14, -14, 18, 14, -14, 24, 8, -36, -24, 8, -36
    FACE -24, 8, -36, 24, 8, -36, 60, -4, -36, -60, -4, -36
    FOR side, -1, 1, 2
        FACE side * 6, -4, 56, side * 48, -4, 0, side * 18, 14, -14, side * 6, -4, 56
        FACE side * 48, -4, 0, side * 60, -4, -36, side * 18, 14, -14, side * 48, -4, 0
        FACE side * 60, -4, -36, side * 24, 8, -36, side * 18, 14, -14, side * 60, -4, -36
    NEXT
ENDMACRO

MACRO HABITAT
    FOR a, -40, 40, 80
        FACE a, 40, 0, a, 0, 40, a, -40, 0, a, 0, -40
        FACE 40, a, 0, 0, a, 40, -40, a, 0, 0, a, -40
        FACE 40, 0, a, 0, 40, a, -40, 0, a, 0, -40, a
        FOR b, -40, 40, 80
            FACE a, b, 0, 0, b, 40, a, 0, 40, a, b, 0
            FACE a, b, 0, 0, b, -40, a, 0, -40, a, b, 0
        NEXT
    NEXT
    FACE -14, -4, -40, 14, -4, -40, 14, 4, -40, -14, 4, -40
ENDMACRO
