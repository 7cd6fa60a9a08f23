"""The root of every error that the kit raises on purpose."""


class KitError(Exception):
    """Something that the user can put right. The message says what, with no need of a traceback."""
