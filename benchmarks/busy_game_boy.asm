; A CPU that never halts, under a scrolling background, a window, 40 objects, and an interrupt
; that bends every line.

SECTION "STAT", ROM0[$48]
    push af
    ldh a, [$FF44]
    add c
    ldh [$FF43], a
    pop af
    reti

SECTION "Header", ROM0[$100]
    jp Start
    ds $150 - @, 0

Start:
    xor a
    ldh [$FF40], a
    ld hl, $8000
.tiles
    ld a, l
    xor h
    ld [hl+], a
    bit 5, h
    jr z, .tiles
    ld hl, $FE00
.objects
    ld [hl], l
    inc l
    ld a, l
    cp 160
    jr nz, .objects
    ld a, 100
    ldh [$FF4A], a
    ldh [$FF4B], a
    ld a, %00001000
    ldh [$FF41], a
    ld a, %00000010
    ldh [$FFFF], a
    ld a, %11110111
    ldh [$FF40], a
    ei
.pass
    ld hl, $C000
.sum
    ld a, [hl]
    add b
    rlca
    ld b, a
    ld [hl+], a
    bit 4, h
    jr z, .sum
    inc c
    jr .pass
