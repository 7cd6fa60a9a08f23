"""POKEY's timers, sound, interrupts, random numbers, serial port and keyboard.

The chip sleeps until it is accessed or an enabled interrupt could be due, and then catches up.

Not emulated: paddles. A key is seen as soon as it is pressed, not when the scan reaches it.
"""
