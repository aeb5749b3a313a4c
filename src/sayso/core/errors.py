"""Every error that sayso raises on purpose."""


class SaysoError(Exception):
    """The root of sayso's errors. The message is one line, fit to show a user."""

    def __str__(self) -> str:
        from sayso.core.masking import masked

        return masked(super().__str__())


class InputError(SaysoError):
    """A case, file or setting cannot be used as given."""


class UnavailableError(SaysoError):
    """A source of truth failed, so the claims that needed it stay unchecked."""


class OfflineError(UnavailableError):
    """A look-up needs the network, which the user turned off."""


def internal_error(error: Exception) -> str:
    return f"internal error, {error!r}; SAYSO_DEBUG=1 shows where"


def cannot(action: str, what: object, error: OSError) -> InputError:
    """Return an error such as `cannot write a.py: no space left on device`."""
    return InputError(f"cannot {action} {what}: {(error.strerror or 'failed').lower()}")
