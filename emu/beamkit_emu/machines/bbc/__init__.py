"""The BBC Micro Model B: a 2 MHz 6502, 32 KiB of RAM, and an operating system ROM at $C000."""
