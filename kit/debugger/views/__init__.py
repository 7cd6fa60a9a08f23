"""What each video chip holds, what drew a pixel, and which line last wrote the bytes behind it.

The chips' own code keeps no record of where a pixel came from, since it must be fast. So a pixel is
decoded again here, from memory as it was when each byte was fetched, and is explained only if that
gives the colour that the chip drew.
"""
