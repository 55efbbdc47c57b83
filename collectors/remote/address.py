"""Where the broker is. Only known parts of its URL reach the libraries: some options make them load code."""

from dataclasses import dataclass, field
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from netmodel.errors import BadInput
from netmodel.secret import Secret

_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_OPTIONS = {"redis": (), "rediss": _TLS_FILES, "unix": ("db",)}
_FORMS = (
    "Write it as redis://[USER:PASSWORD@]HOST[:PORT][/DB], the same with rediss://, or unix:///PATH. "
    "Percent-encode signs in the password."
)


@dataclass(frozen=True, slots=True)
class Address:
    scheme: str
    place: str  # A host, or a socket's path.
    port: int
    database: int
    username: str | None
    password: str | None = field(repr=False)
    files: tuple[tuple[str, str], ...]

    @property
    def endpoint(self) -> str:
        if self.scheme == "unix":
            return self.place
        return f"[{self.place}]:{self.port}" if ":" in self.place else f"{self.place}:{self.port}"

    @property
    def tls(self) -> dict[str, str | bool]:
        """kombu would not check the broker's certificate unless told to."""
        checks: dict[str, str | bool] = {"ssl_cert_reqs": "required", "ssl_check_hostname": True}
        return checks | dict(self.files) if self.scheme == "rediss" else {}

    def __str__(self) -> str:
        return f"{self.scheme}://{self.endpoint}"


def read_address(url: Secret) -> Address:
    """No error quotes the URL, as any part of a mistyped one may be the password."""
    try:
        return _address(urlsplit(url.reveal().strip()))
    except ValueError:
        raise BadInput("The broker's URL cannot be read.", hint=_FORMS) from None


def _address(url: SplitResult) -> Address:
    if url.scheme not in _OPTIONS or url.fragment:
        raise ValueError
    options, is_socket = dict(parse_qsl(url.query, strict_parsing=True)), url.scheme == "unix"
    if options.keys() - _OPTIONS[url.scheme]:
        hint = f"rediss:// takes {', '.join(_TLS_FILES)}; unix:// takes db; redis:// takes none."
        raise BadInput("The broker's URL has an option that netkeel does not take.", hint=hint)
    place = unquote(url.path) if is_socket else url.hostname
    database = int((options.pop("db", "") if is_socket else url.path.strip("/")) or 0)
    if not place or not place.isprintable() or database < 0 or (is_socket and (url.hostname or place[0] != "/")):
        raise ValueError
    if not is_socket:
        place.encode("idna")  # The resolver would raise the same, at each connection.
    username, password = (unquote(part) if part else None for part in (url.username, url.password))
    return Address(url.scheme, place, url.port or 6379, database, username, password, tuple(options.items()))
