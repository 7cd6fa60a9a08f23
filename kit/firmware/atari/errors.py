"""The statuses that CIO, SIO and the handlers return in Y, as Atari's manuals number them."""

SUCCESS, LAST_BYTE = 1, 3
END_OF_FILE, TIMEOUT, REFUSED, OUT_OF_RANGE, BAD_CHECKSUM = 136, 138, 139, 141, 143
BAD_MODE, NO_FUNCTION, NO_MEMORY = 145, 146, 147
BAD_DRIVE, DISK_FULL, BAD_NAME, BAD_POINT = 160, 162, 165, 166
LOCKED, BAD_COMMAND, NOT_FOUND = 167, 168, 170


class DeviceError(Exception):
    """A failure that the program is told of, by the status in Y."""

    def __init__(self, status: int) -> None:
        super().__init__(status)
        self.status = status
