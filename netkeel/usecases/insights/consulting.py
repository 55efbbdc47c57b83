"""One command's dealings with a model. Whatever goes wrong with it, the plain results are still given."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from collectors.model_endpoint import ModelClient
from netkeel.insights.grounding import Wording, judge_answer
from netkeel.insights.prompts import answering_prompt, choosing_prompt
from netkeel.insights.queries import Choices, Names, Query, read_query
from netkeel.insights.rows import Found, excerpt_of
from netkeel.usecases.insights.models import Given, endpoint_for
from netkeel.usecases.workspace import Workspace
from netmodel.assistant import ModelFailed


@dataclass(frozen=True, slots=True)
class Answer:
    question: str  # Redacted, as the model saw it.
    query: Query | None  # None for `explain`, whose arguments say what to look at.
    chosen_by: str | None  # `model` or `keywords`.
    found: Found
    model: str | None  # None if none is set.
    answer: str | None  # The model's words. Show them as plain text.
    withheld: str | None  # Why they are not given.
    rows_seen: int  # By the model.
    model_failure: str | None


class Consultation:
    def __init__(self, workspace: Workspace | None, given: Given | None, question: str) -> None:
        self._question = question
        self._client: ModelClient | None = None
        self.failure: str | None = None
        endpoint = endpoint_for(workspace, given or Given())
        self._model = (endpoint.model or endpoint.url) if endpoint else None
        if endpoint is None:
            return
        with self._coping():
            self._client = ModelClient(endpoint)
        if workspace and self._client and self._client.is_remote:
            with workspace.write() as store:
                store.audit("model.ask", endpoint.url, question)

    def choose(self, choices: Choices) -> Query | None:
        if self._client:
            with self._coping():
                return read_query(self._client.complete(choosing_prompt(self._question, choices)), choices)
        return None

    def answer(self, found: Found, names: Names, query: Query | None = None, chosen_by: str | None = None) -> Answer:
        """The reply is only ever shown, so whatever a row talks the model into, nothing comes of it."""
        excerpt, wording, seen = excerpt_of(found), Wording(), 0
        if self._client:
            with self._coping():
                reply = self._client.complete(answering_prompt(self._question, excerpt))
                wording, seen = judge_answer(reply, found, excerpt, names), excerpt.rows
        return Answer(
            self._question, query, chosen_by, found, self._model, wording.answer, wording.withheld, seen, self.failure
        )

    @contextmanager
    def _coping(self) -> Iterator[None]:
        try:
            yield
        except ModelFailed as error:
            self._client, self.failure = None, f"{error.message} {error.hint}"
