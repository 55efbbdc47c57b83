"""Errors that users see. Each is plain data, and each front end draws it."""


class NetkeelError(Exception):
    """`state` says how things were left, and `hint` gives the next step."""

    def __init__(self, message: str, *, state: str = "", hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.state = state
        self.hint = hint


class BadInput(NetkeelError):
    """A file, argument or setting cannot be used as given."""


class NotFound(BadInput):
    """A name matches nothing."""


class OutsideSites(NotFound):
    """The device is in a site that the person is not shown. It reads like any unknown name."""


class Locked(NetkeelError):
    """The store's key is missing or wrong."""


class NotSignedIn(NetkeelError):
    """A token or key is unknown, expired or revoked."""


class Forbidden(NetkeelError):
    """The person's role, sites or rights do not allow it."""


class StoreUnavailable(NetkeelError):
    """The store is absent, busy, full, read-only or from a newer release."""


class Damaged(NetkeelError):
    """Stored data fails its integrity check."""


class DeviceFailed(NetkeelError):
    """A device could not be read or changed. Others may still be."""


class DeviceBusy(DeviceFailed):
    """Another change holds the device, or an interrupted one is not settled."""


class StalePlan(DeviceFailed):
    """The device was changed after the plan was made."""


class SiteDown(DeviceFailed):
    """The site's worker does not answer, or cannot go on."""


class BrokerDown(SiteDown):
    """The broker, which is the way to every worker, cannot be used."""


class ConsentNeeded(BadInput):
    """The plan has a risk that the operator has not accepted."""


class ApprovalNeeded(BadInput):
    """A second person has not approved the change yet."""


class Undelivered(NetkeelError):
    """A message did not reach the server that it was for."""


class Rejected(NetkeelError):
    """A text is not a whole config: it is empty, an error message, or cut short."""


def safe_reason(error: BaseException) -> str:
    """Only the type of a foreign error, since its message might quote a secret."""
    return error.message if isinstance(error, NetkeelError) else type(error).__name__
