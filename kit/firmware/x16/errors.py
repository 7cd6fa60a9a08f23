"""How the KERNAL stops a run that asks for what it does not have."""

from functools import partial

from kit.firmware import errors

unsupported = partial(errors.unsupported, system="KERNAL")
