\ The picture. The assembler does the geometry, and leaves the 6502 a list of lines to draw.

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

\ The ship's own axes (starboard, up, forward) as they lie on the screen.
YAW = RAD(206) : PITCH = RAD(38) : SHIP_X = 94 : SHIP_Y = 112
RIGHT_X = COS(YAW) : RIGHT_Y = SIN(YAW) * SIN(PITCH)
UP_Y = -COS(PITCH)
AHEAD_X = SIN(YAW) : AHEAD_Y = -COS(YAW) * SIN(PITCH)

\ A face is drawn only if its corners go anticlockwise on the screen: otherwise it is round the back.
MACRO FACE side, ax, ay, az, bx, by, bz, cx, cy, cz
    x0 = side * ax * RIGHT_X + az * AHEAD_X : y0 = side * ax * RIGHT_Y + ay * UP_Y + az * AHEAD_Y
    x1 = side * bx * RIGHT_X + bz * AHEAD_X : y1 = side * bx * RIGHT_Y + by * UP_Y + bz * AHEAD_Y
    x2 = side * cx * RIGHT_X + cz * AHEAD_X : y2 = side * cx * RIGHT_Y + cy * UP_Y + cz * AHEAD_Y
    IF side * ((x1 - x0) * (y2 - y0) - (y1 - y0) * (x2 - x0)) < 0
        MOVE SHIP_X + x0, SHIP_Y + y0 : DRAW SHIP_X + x1, SHIP_Y + y1
        DRAW SHIP_X + x2, SHIP_Y + y2 : DRAW SHIP_X + x0, SHIP_Y + y0
    ENDIF
ENDMACRO

MACRO GAUGE x, y, length, colour
    INK colour
    LINE x, y, x + length, y
    LINE x, y + 1, x + length, y + 1
    LINE x, y + 2, x + length, y + 2
    INK INK_RED
    LINE x, y + 5, x + 38, y + 5
ENDMACRO

MACRO BLIP x, y, rise, colour
    INK colour
    LINE x, y, x, y - rise
    BOX x, y - rise, x + 2, y - rise + 1
ENDMACRO

.scene
    INK INK_WHITE
    BOX 0, 0, 255, DASHBOARD - 2
    TEXT 10, 1, "SPLIT SCREEN"

    \ A ringed planet.
    ARC 202, 56, 27, 27, 0, 0, 360, 28
    ARC 202, 56, 46, 10, -13, -54, 234, 22
    ARC 202, 56, 38, 7, -11, -46, 226, 18

    FOR side, -1, 1, 2
        FACE side,   0,  0, 112,    0, 18,  -4,   24,  0,  30   \ nose
        FACE side,   0, 18,  -4,   28, 10, -48,   24,  0,  30   \ flank
        FACE side,  24,  0,  30,   28, 10, -48,   94,-10, -56   \ wing
        FACE side,   0, 18,  -4,    0, 12, -40,   28, 10, -48   \ back
        FACE side,   0,  7,  68,    0, 14,  24,    8,  8,  36   \ canopy
        FACE side,  94,-10, -56,   94,-10,  -8,   80, -8, -39   \ gun
        FACE side,   0,  0, 112,   24,  0,  30,    0,-16,   0   \ chin
        FACE side,  24,  0,  30,   94,-10, -56,    0,-16,   0   \ belly
    NEXT

    INK INK_YELLOW
    BOX 0, DASHBOARD, 254, 247
    LINE 52, DASHBOARD, 52, 247
    LINE 202, DASHBOARD, 202, 247

    GAUGE 8, 198, 38, INK_GREEN
    GAUGE 8, 210, 30, INK_GREEN
    GAUGE 8, 222, 22, INK_YELLOW
    GAUGE 8, 234, 8, INK_RED
    GAUGE GAUGE_X, GAUGE_Y, 22, INK_YELLOW
    GAUGE GAUGE_X, 210, 38, INK_GREEN
    GAUGE GAUGE_X, 222, 34, INK_GREEN
    GAUGE GAUGE_X, 234, 14, INK_YELLOW

    \ The scanner and the compass.
    INK INK_RED
    ARC 127, 222, 64, 20, 0, 0, 360, 24
    LINE 64, 222, 190, 222
    LINE 127, 202, 127, 242
    LINE 127, 222, 86, 207
    LINE 127, 222, 168, 207
    INK INK_YELLOW
    ARC 189, 202, 8, 7, 0, 0, 360, 12
    BLIP 102, 217, 12, INK_GREEN
    BLIP 152, 232, 14, INK_YELLOW
    BLIP 112, 228, -8, INK_YELLOW
    BLIP 190, 200, 0, INK_GREEN
    EQUB DO_END, 0, 0
