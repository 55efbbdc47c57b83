"""Decides whether a model's answer may be shown. It errs towards withholding, since the rows are shown anyway."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from netkeel.insights.prompts import LONGEST_ANSWER
from netkeel.insights.queries import Names, named_in, words_in
from netkeel.insights.rows import Excerpt, Found
from netmodel.assistant import ModelFailed

# "One" is left out: it is more often a pronoun than a count.
_UNITS = "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_TENS = "thirty forty fifty sixty seventy eighty ninety hundred"
_NUMBERS = {
    **{word: str(number) for number, word in enumerate(f"{_UNITS} eighteen nineteen twenty".split(), 2)},
    **{word: str(number * 10) for number, word in enumerate(_TENS.split(), 3)},
    "dozen": "12",
    "thousand": "1000",
    "million": "1000000",
}
_DEVICE_WORDS = frozenset(
    ("leaf", "spine", "border", "core", "edge", "tor", "sw", "switch", "router", "rtr", "gw", "cve")
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_TROUBLE = (
    r"(?:problem|issue|finding|failure|fail|error|fault|violation|vulnerab|cve|drift|chang|risk|concern|action|drop|"
    r"differen|wrong|affect|expos|unusual|worr|attention)"
)
_WELL = (
    r"(?:ok|okay|fine|good|well|clear|clean|healthy|compliant|secure|safe|lossless|proven|harmless|unchanged|"
    r"unaffected|successful|correct|in order|in sync|up to date)"
)
_ALL_CLEAR = re.compile(
    rf"\b(?:no|not|none|nothing|zero|0|never|without|free of|\w+n t) (?:\S+ ){{0,3}}{_TROUBLE}"
    rf"|\b(?:is|are|was|were|looks?|seems?|appears?|remains?|all|everything|it s) "
    rf"(?:(?:all|fully|still|now|to be) )?{_WELL}\b"
    r"|\b(?:all|every|everything|both) (?:\S+ ){0,3}(?:pass|succeed|work|match|compl[yi])"
)


@dataclass(frozen=True, slots=True)
class Wording:
    """One of the two is set."""

    answer: str | None = None
    withheld: str | None = None  # Why. It quotes nothing that the model made up.


def judge_answer(reply: object, found: Found, excerpt: Excerpt, names: Names) -> Wording:
    match reply:
        case {"answer": str(text), "all_clear": bool(all_clear)} if text.strip() and len(text) <= LONGEST_ANSWER:
            answer = _visible(text)
        case _:
            raise ModelFailed("The model's answer does not have the form asked for.", hint="Try a larger model.")
    if made_up := next(_made_up(answer, " ; ".join(map(_visible, excerpt.values)), names), None):
        return Wording(withheld=f"it names {made_up} that is not in the rows")
    if _joins_falsely(answer, found, excerpt, names):
        return Wording(withheld="it gives a device a port or number from another device's row")
    if found.total and re.fullmatch(r"no|none|nothing|null", " ".join(words_in(answer))):
        return Wording(withheld="it says that there is nothing, but there are rows")
    # Sentences are tried one by one: "No. Checks fail." denies nothing.
    sentences = (" ".join(words_in(sentence)) for sentence in re.split(r"[.,;:!?] ", answer))
    is_bare = len(words_in(answer)) <= 2 and not answer[:1].isdigit()  # Such as "Yes.", whose sense is in the question.
    if (all_clear or is_bare or any(map(_ALL_CLEAR.search, sentences))) and (doubt := _doubt(found, excerpt)):
        return Wording(withheld=f"it reads as an all-clear, but {doubt}")
    return Wording(answer)


def _doubt(found: Found, excerpt: Excerpt) -> str | None:
    if found.has_findings:
        return "the rows hold findings"
    if found.is_listing and found.total:
        return "the rows are a listing, which judges nothing"
    if found.gaps:
        return "not everything could be seen"
    return "the model saw only part of the rows" if excerpt.is_cut else None


def _made_up(answer: str, seen: str, names: Names) -> Iterator[str]:
    known = set(words_in(_THOUSANDS.sub("", seen)))
    for kind, real in (("a device", names.devices), ("a site", names.sites)):
        named = named_in(answer, real)
        # The site of ams-leaf1 is there for all to read.
        if set(named) - {*named_in(seen, named), *named_in(seen.replace("-", " "), named if kind == "a site" else ())}:
            yield kind
    parts = _DEVICE_WORDS.union(*(re.findall(r"[^\W\d_]+", name.casefold()) for name in names.devices))
    for word in set(words_in(_THOUSANDS.sub("", answer))) - known:
        pieces = re.split(r"[-_.]", word)
        if word.startswith("cve-"):
            yield "a CVE"
        elif any(map(str.isnumeric, word)):
            yield "a number" if word[0].isnumeric() else "a device or port"
        elif any(piece in _NUMBERS for piece in pieces) and _NUMBERS.get(word) not in known:
            yield "a number"
        elif pieces[1:] and not parts.isdisjoint(pieces):
            yield "a device or port"


def _joins_falsely(answer: str, found: Found, excerpt: Excerpt, names: Names) -> bool:
    devices = named_in(" ; ".join(excerpt.values), names.devices)
    texts = [found.summary, *found.gaps, *(" ; ".join(row.values()) for row in found.rows[: excerpt.rows])]
    facts = [(set(named_in(text, devices)), words_in(_THOUSANDS.sub("", _visible(text)))) for text in texts]
    for sentence in answer.split(". "):
        if named := set(named_in(sentence, devices)):
            known = {word for about, words in facts if not about or about & named for word in words}
            if any(re.search(r"\d", word) for word in set(words_in(_THOUSANDS.sub("", sentence))) - known):
                return True
    return False


def _visible(text: str) -> str:
    """On one line, without the invisible and look-alike characters that would hide a name from the checks."""
    folded = unicodedata.normalize("NFKC", " ".join(text.split()))
    kept = (one for one in folded if not unicodedata.category(one).startswith("C"))
    return "".join("-" if unicodedata.category(one) == "Pd" else one for one in kept)
