"""Device 8, which stands in for the SD card and CMDR-DOS, under the built-in KERNAL or a real one.

`card` lays a program's changes over the project's folder, and `volume` is the drive's state. `dos`
has the channels, with `commands` and `listing`. `bus` is the KERNAL's calls that talk to it.
"""
