\ The picture. The assembler does the geometry and the shading, and leaves the 6502 a list to fill.

\ Screen bytes that are all of one colour: in the view.
VIEW_BLACK = &00 : VIEW_RED = &0F : VIEW_YELLOW = &F0 : VIEW_CYAN = &FF

\ Of every four pixels, `amount` have the second colour.
MACRO MIX first, second, amount
    even = &AA * -(amount >= 1) + &55 * -(amount >= 3)
    odd = &55 * -(amount >= 2) + &AA * -(amount >= 4)
    EQUB DO_INK, first EOR ((first EOR second) AND even), first EOR ((first EOR second) AND odd)
ENDMACRO

\ A mode 2 pixel has a palette entry's four bits, spread over every other bit of the byte.
MACRO PAINT entry
    byte = 3 * ((entry AND 1) + 2 * (entry AND 2) + 4 * (entry AND 4) + 8 * (entry AND 8))
    EQUB DO_INK, byte, byte
ENDMACRO

\ Lines `top` to `bottom` - 1, between two edges that are each given at the top and at the bottom.
MACRO TRAPEZOID top, bottom, left0, left1, right0, right1
    IF bottom > top
        EQUB bottom - top, top
        EQUW (left0 + 0.5) * 256, ((left1 - left0) * 256 / (bottom - top)) AND &FFFF
        EQUW (right0 + 0.5) * 256, ((right1 - right0) * 256 / (bottom - top)) AND &FFFF
    ENDIF
ENDMACRO

MACRO BOX x0, y0, x1, y1 : TRAPEZOID y0, y1 + 1, x0, x0, x1, x1 : ENDMACRO

MACRO FRAME x0, y0, x1, y1
    BOX x0, y0, x1, y0 : BOX x0, y1, x1, y1 : BOX x0, y0, x0, y1 : BOX x1, y0, x1, y1
ENDMACRO

MACRO ELLIPSE x, y, across, down, steps
    FOR i, 0, steps - 1
        from = PI * i / steps : to = PI * (i + 1) / steps
        top = INT(y - down * COS(from) + 0.5) : bottom = INT(y - down * COS(to) + 0.5)
        upper = across * SIN(from) : lower = across * SIN(to)
        TRAPEZOID top, bottom, x - upper, x - lower, x + upper, x + lower
    NEXT
ENDMACRO

MACRO TRIANGLE ax, ay, bx, by, cx, cy
    IF ay > by
        TRIANGLE bx, by, ax, ay, cx, cy
    ELIF by > cy
        TRIANGLE ax, ay, cx, cy, bx, by
    ELIF cy > ay
        across = ax + (cx - ax) * (by - ay) / (cy - ay)
        IF across < bx
            TRAPEZOID ay, by, ax, across, ax, bx : TRAPEZOID by, cy, across, cx, bx, cx
        ELSE
            TRAPEZOID ay, by, ax, bx, ax, across : TRAPEZOID by, cy, bx, cx, across, cx
        ENDIF
    ENDIF
ENDMACRO

MACRO TEXT x, y, words
    FOR i, 1, LEN(words) : EQUB DO_CHARACTER, MID$(words, i, 1), x + 8 * (i - 1), y : NEXT
ENDMACRO

\ The station is a cube with its corners cut off. These are its axes: across, down and towards us.
HUB_X = 78 : HUB_Y = 104 : SIZE = 42
YAW = RAD(24) : PITCH = RAD(20)
XX = COS(YAW) : XY = -SIN(YAW) * SIN(PITCH) : XZ = -SIN(YAW) * COS(PITCH)
YY = COS(PITCH) : YZ = -SIN(PITCH)
ZX = SIN(YAW) : ZY = COS(YAW) * SIN(PITCH) : ZZ = COS(YAW) * COS(PITCH)

MACRO FACET ax, ay, az, bx, by, bz, cx, cy, cz
    x0 = HUB_X + SIZE * (ax * XX + az * ZX) : y0 = HUB_Y + SIZE * (ax * XY + ay * YY + az * ZY)
    x1 = HUB_X + SIZE * (bx * XX + bz * ZX) : y1 = HUB_Y + SIZE * (bx * XY + by * YY + bz * ZY)
    x2 = HUB_X + SIZE * (cx * XX + cz * ZX) : y2 = HUB_Y + SIZE * (cx * XY + cy * YY + cz * ZY)
    TRIANGLE x0, INT(y0), x1, INT(y1), x2, INT(y2)
ENDMACRO

MACRO CORNER x, y, z : FACET x, y, 0, x, 0, z, 0, y, z : ENDMACRO

MACRO GAUGE x, y, length, entry
    PAINT BLUE_ENTRY : BOX x, y, x + 39, y + 5
    PAINT entry : BOX x, y, x + length, y + 5
ENDMACRO

MACRO BLIP x, y, rise, entry
    PAINT entry
    BOX x, y - rise, x, y : BOX x, y - rise, x + 2, y - rise + 1
ENDMACRO

.scene
    \ A planet, in rings that get brighter towards the sun.
    FOR ring, 0, 6
        IF ring < 4
            MIX VIEW_BLACK, VIEW_RED, ring + 1
        ELSE
            MIX VIEW_RED, VIEW_YELLOW, ring - 3
        ENDIF
        radius = 54 - 6.5 * ring
        ELLIPSE 190 - 3.6 * ring, 80 - 3.4 * ring, radius, radius, 18 - ring
    NEXT

    MIX VIEW_BLACK, VIEW_CYAN, 3
    FACET -1, 0, 1, 1, 0, 1, 0, -1, 1 : FACET -1, 0, 1, 1, 0, 1, 0, 1, 1
    MIX VIEW_BLACK, VIEW_CYAN, 2
    FACET -1, -1, 0, -1, 1, 0, -1, 0, 1 : FACET -1, -1, 0, -1, 1, 0, -1, 0, -1
    MIX VIEW_CYAN, VIEW_YELLOW, 2
    FACET -1, -1, 0, 1, -1, 0, 0, -1, 1 : FACET -1, -1, 0, 1, -1, 0, 0, -1, -1
    MIX VIEW_BLACK, VIEW_CYAN, 4 : CORNER -1, -1, 1
    MIX VIEW_BLACK, VIEW_CYAN, 2 : CORNER 1, -1, 1
    MIX VIEW_BLACK, VIEW_CYAN, 1 : CORNER -1, 1, 1
    MIX VIEW_BLACK, VIEW_RED, 2 : CORNER 1, 1, 1
    MIX VIEW_BLACK, VIEW_RED, 4                             \ the docking slot
    FACET -0.4, -0.14, 1, 0.4, -0.14, 1, 0.4, 0.14, 1
    FACET -0.4, -0.14, 1, -0.4, 0.14, 1, 0.4, 0.14, 1

    \ A ship on its way there.
    MIX VIEW_RED, VIEW_YELLOW, 4 : TRIANGLE 150, 150, 214, 154, 196, 164
    MIX VIEW_RED, VIEW_YELLOW, 2 : TRIANGLE 150, 150, 196, 164, 174, 180
    MIX VIEW_RED, VIEW_YELLOW, 0 : TRIANGLE 214, 154, 196, 164, 198, 171
    TRIANGLE 174, 180, 196, 164, 198, 171
    MIX VIEW_BLACK, VIEW_CYAN, 2 : TRIANGLE 200, 164, 196, 170, 228, 177

    TEXT 80, 8, "COLOUR SPLIT"
    MIX VIEW_RED, VIEW_YELLOW, 2 : FRAME 0, 0, 255, DASHBOARD - 1

    \ The dashboard: gauges, the scanner and the compass.
    PAINT GREEN_ENTRY
    FRAME 0, DASHBOARD, 255, 247 : BOX 52, DASHBOARD, 52, 247 : BOX 202, DASHBOARD, 202, 247
    GAUGE 6, 198, 39, MAGENTA_ENTRY : GAUGE 6, 210, 30, MAGENTA_ENTRY
    GAUGE 6, 223, 22, YELLOW_ENTRY : GAUGE 6, 235, 8, RED_ENTRY
    GAUGE 210, 198, 24, WHITE_ENTRY : GAUGE 210, 210, 39, GREEN_ENTRY
    GAUGE 210, 223, 34, GREEN_ENTRY : GAUGE 210, 235, 14, CYAN_ENTRY
    PAINT CYAN_ENTRY : ELLIPSE 127, 223, 66, 21, 12
    PAINT BLUE_ENTRY : ELLIPSE 127, 223, 63, 20, 12
    PAINT BLACK_ENTRY : BOX 66, 223, 189, 223 : BOX 126, 204, 126, 242
    TRAPEZOID 208, 224, 88, 126, 89, 127 : TRAPEZOID 208, 224, 164, 126, 165, 127
    BLIP 104, 218, 12, GREEN_ENTRY : BLIP 152, 233, 16, YELLOW_ENTRY : BLIP 112, 236, 8, WHITE_ENTRY
    PAINT RED_ENTRY : ELLIPSE 190, 202, 8, 7, 6
    PAINT WHITE_ENTRY : BOX 190, 199, 192, 200
    EQUB DO_END
