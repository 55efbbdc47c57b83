"""Which model answers. None is tried unless it was set here or given for one command."""

import json
from dataclasses import asdict, dataclass, replace

from cmdb.documents import document_text, put_document, remove_document
from collectors.model_endpoint import ModelClient, chat_url
from netkeel.usecases.rights import needs, require
from netkeel.usecases.workspace import Workspace
from netmodel.assistant import ModelEndpoint
from netmodel.errors import BadInput
from netmodel.people import Right
from netmodel.secret import Secret

_KIND, _NAME = "model", "endpoint"


@dataclass(frozen=True, slots=True)
class Given:
    """What one command's flags or environment say."""

    url: str | None = None
    model: str | None = None
    key: Secret | None = None
    allow_remote: bool = False
    seconds: float | None = None


@dataclass(frozen=True, slots=True)
class ModelSetting:
    url: str
    model: str | None
    has_key: bool
    allow_remote: bool
    seconds: float


@needs(Right.ADMINISTER)
def set_model(workspace: Workspace, endpoint: ModelEndpoint, reason: str | None = None) -> ModelSetting:
    """The server need not be running. Where its name points is checked now, and again at each use."""
    ModelClient(endpoint)
    text = json.dumps(asdict(replace(endpoint, key=None)) | {"key": endpoint.key and endpoint.key.reveal()})
    with workspace.write(reason) as store:
        put_document(store, _KIND, _NAME, text)
        if endpoint.allow_remote:
            store.audit("model.allow-remote", endpoint.url)
    return _setting(endpoint)


@needs(Right.ADMINISTER)
def clear_model(workspace: Workspace, reason: str | None = None) -> bool:
    with workspace.write(reason) as store:
        return remove_document(store, _KIND, _NAME)


@needs(Right.READ, per_site=True)
def show_model(workspace: Workspace) -> ModelSetting | None:
    return _setting(endpoint) if (endpoint := _stored(workspace)) else None


def endpoint_for(workspace: Workspace | None, given: Given) -> ModelEndpoint | None:
    """The stored key, and leave to go off this machine, hold only for the stored URL."""
    stored = _stored(workspace) if workspace else None
    if given.url and not (stored and chat_url(stored.url) == chat_url(given.url)):
        stored = ModelEndpoint(given.url)
    if stored is None:
        if given.model:
            raise BadInput("A model is named, but no server.", hint="Add --url, or run `netkeel model set URL`.")
        return None
    if workspace and given.allow_remote and not stored.allow_remote:
        require(workspace, Right.ADMINISTER, "send data to a model on another machine")
    is_allowed = stored.allow_remote or given.allow_remote
    model, key, seconds = given.model or stored.model, given.key or stored.key, given.seconds or stored.seconds
    return ModelEndpoint(stored.url, model, key, is_allowed, seconds)


def _stored(workspace: Workspace) -> ModelEndpoint | None:
    with workspace.read() as store:
        text = document_text(store, _KIND, _NAME)
    if text is None:
        return None
    values = json.loads(text)
    return ModelEndpoint(**values | {"key": Secret(values["key"]) if values["key"] else None})


def _setting(endpoint: ModelEndpoint) -> ModelSetting:
    return ModelSetting(endpoint.url, endpoint.model, endpoint.key is not None, endpoint.allow_remote, endpoint.seconds)
