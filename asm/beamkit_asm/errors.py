"""What the kit raises on purpose."""


class KitError(Exception):
    """Something that the user can put right. The message says what, with no need of a traceback."""


class Cancelled(BaseException):
    """Whoever asked for a build or a run no longer wants it."""
