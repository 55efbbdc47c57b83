"""What a template can see of one device: its inventory fields, its declared links and the operator's variables."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict

from cmdb.devices import device_row
from cmdb.documents import document_text, put_document, remove_document
from cmdb.listings import list_links
from cmdb.snapshot import Snapshot, Transaction
from collectors.variables import SCOPES, Variable
from netkeel.usecases.templates.kinds import VARIABLES
from netmodel.asset import Asset
from platforms.redaction import MASK

_FIELDS = ("name", "site", "platform", "role", "model", "version", "serial", "owner", "address", "port")
_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,18}")
_SECRET_NAME = re.compile(
    r"(?i)secret|passw|passphrase|communit|token|credential|(?:key|hash|psk|pwd|(?<![a-z])(?:pass|pw|auth|priv))(?:e?s)?(?![a-z])"
)
_DESCRIBES = re.compile(r"(?i)_(?:id|type|length|algorithm|protocol|method|mode)$")
_SHORTEST_SECRET = 4  # Masking anything shorter would blank ordinary words and numbers.


class _No(str):
    """Prints as it was written, and is false in an `if`."""

    __slots__ = ()

    def __bool__(self) -> bool:
        return False


def context_for(store: Snapshot, asset: Asset) -> dict[str, object]:
    """A field that is empty is left out, so that using it is an error. So is one that could add a line."""
    given = {name: _typed(value) for name, (_, value) in variables_of(store, asset).items()}
    device = _usable({name: getattr(asset, name) for name in _FIELDS})
    device["tags"] = [tag for tag in asset.tags if tag.isprintable()]
    return given | {"device": device, "links": _links(store, asset.name)}


def variables_of(store: Snapshot, asset: Asset) -> dict[str, tuple[str, Variable]]:
    """By name: the scope that won, and its value."""
    found: dict[str, tuple[str, Variable]] = {}
    for scope, key in zip(SCOPES, scope_keys(asset, device_row(store, asset.name).id), strict=True):
        found |= {name: (scope, value) for name, value in stored_variables(store, key).items()}
    return found


def scope_keys(asset: Asset, device_id: int) -> list[str]:
    names = {"platform": asset.platform, "site": asset.site, "role": asset.role, "device": str(device_id)}
    return [scope_key(scope, names.get(scope) or "") for scope in SCOPES]


def scope_key(scope: str, name: str) -> str:
    return scope if scope == "all" else f"{scope}={name.lower()}"


def stored_variables(store: Snapshot, key: str) -> dict[str, Variable]:
    values: dict[str, Variable] = json.loads(document_text(store, VARIABLES, key) or "{}")
    return values


def move_site_variables(store: Transaction, old: str, new: str) -> None:
    """Otherwise a later site of the old name would get them, secrets included."""
    source, target = scope_key("site", old), scope_key("site", new)
    if source != target and (values := stored_variables(store, source)):
        put_document(store, VARIABLES, target, json.dumps(stored_variables(store, target) | values))
        remove_document(store, VARIABLES, source)


def secret_masker(store: Snapshot, asset: Asset) -> Callable[[str], str]:
    """Hides the values of the variables that are named like secrets, in text that a platform has already redacted."""
    values: Variable = {name: value for name, (_, value) in variables_of(store, asset).items()}
    forms = {form for secret in _secrets(values, is_secret=False) for form in _forms(secret)}
    secrets = sorted(forms, key=len, reverse=True)
    pattern = re.compile("|".join(map(re.escape, secrets)) or "(?!)")
    return lambda text: MASK.join(pattern.sub(MASK, part) for part in text.split(MASK))


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name)) and not _DESCRIBES.search(name)


def holds_secret(value: Variable) -> bool:
    return any(_secrets(value, is_secret=False))


def _secrets(value: Variable, *, is_secret: bool) -> Iterator[str]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _secrets(inner, is_secret=is_secret or is_secret_name(name))
    elif isinstance(value, list):
        for item in value:
            yield from _secrets(item, is_secret=is_secret)
    elif is_secret and len(value) >= _SHORTEST_SECRET and value.lower() not in ("true", "false"):
        yield value


def _forms(secret: str) -> Iterator[str]:
    """Also as `tojson` escapes it, and word by word, since a platform's redaction may have taken only its first."""
    for form in (secret, json.dumps(secret, ensure_ascii=False)[1:-1]):
        yield from (part for part in (form, *form.split()) if len(part) >= _SHORTEST_SECRET)


def _typed(value: Variable) -> object:
    """Only what prints back as it was written becomes a number: `4.30` and `007` stay text."""
    if isinstance(value, dict):
        return {int(key) if _NUMBER.fullmatch(key) else key: _typed(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if value.lower() in ("true", "false"):
        return value.lower() == "true"
    if value.lower() in ("no", "off"):
        return _No(value)
    return int(value) if _NUMBER.fullmatch(value) else value


def _links(store: Snapshot, device: str) -> list[dict[str, object]]:
    found = []
    for link in (link for link in list_links(store, [device]) if not link.retired):
        ends = link.as_link().ends
        sizes = {name: _whole(asdict(link)[name]) for name in ("speed_gbps", "length_m")}
        found += [
            _usable({"interface": own.interface, "peer": far.device, "peer_interface": far.interface} | sizes)
            for own, far in (ends, ends[::-1])
            if own.device.lower() == device.lower()
        ]
    return sorted(found, key=lambda link: _in_port_order(str(link.get("interface"))))


def _whole(number: float | None) -> float | None:
    return int(number) if number is not None and number == int(number) else number


def _in_port_order(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(10), name)


def _usable(fields: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None and str(value).isprintable()}
