\ The ship files. Each is a picture for the flight code to draw, and both load at one address.

ORG SHIP
.ship_a
{
    CENTRED 1, "Station approach"
    AT_X = 62 : AT_Y = 104 : SIZE = 0.82 : YAW = RAD(-24) : PITCH = RAD(17)
    HABITAT
    ARC 198, 66, 27, 27, 0, 0, 360, 36
    ARC 198, 66, 50, 10, -14, -57, 237, 30 : ARC 198, 66, 42, 7, -11.8, -50, 230, 28
    ARC 214, 140, 7, 7, 0, 0, 360, 14
    EQUB DO_END
}
SAVE "D.SHIPA", SHIP, P%

CLEAR SHIP, SCREEN : ORG SHIP
.ship_b
{
    CENTRED 1, "Deep space"
    {
        AT_X = 190 : AT_Y = 116 : SIZE = 0.85 : YAW = RAD(226) : PITCH = RAD(32)
        COURIER
    }
    {
        AT_X = 200 : AT_Y = 46 : SIZE = 0.36 : YAW = RAD(236) : PITCH = RAD(40)
        COURIER
    }
    ARC 56, 72, 40, 40, 0, 0, 360, 40
    FOR band, 1, 3 : ARC 56, 72, 10 * band, 40, 0, 90, -90, 14 : NEXT
    EQUB DO_END
}
SAVE "D.SHIPB", SHIP, P%
