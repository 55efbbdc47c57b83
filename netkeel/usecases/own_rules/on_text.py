"""Judges a config's text: what must and must not be there, in all of it or within each of some blocks."""

import re
from collections.abc import Iterator

from collectors.rule_files import TextCheck
from compliance_rules.per_device import Finding, clean, lacking, shown, undecided, violated
from netkeel.usecases.own_rules.patterns import Matcher
from netmodel.source import Source
from netmodel.verdict import Status
from netmodel.wording import cut_short
from platforms import Platform
from platforms.in_force import Branch
from platforms.redaction import MASK, MASK_MARKER

_NAMED = 5


def judge_text(check: TextCheck, platform: Platform, config: Branch, matcher: Matcher) -> Finding:
    def find(pattern: str, lines: list[tuple[str, Branch]]) -> list[Source]:
        return list(dict.fromkeys(branch.source for path, branch in lines if matcher.starts(pattern, path)))

    judged: list[Source] = []
    hidden: list[Source] = []
    missing: dict[str, list[Source]] = {}
    forbidden: dict[str, list[Source]] = {}
    for name, block in _blocks(check.within, config, matcher):
        lines = list(block.walk())
        masked = [line for line in lines if MASK_MARKER.search(line[0])]
        hidden += _behind_masks((*check.having, *check.lacking), masked, matcher)
        if not all(find(one, lines) for one in check.having) or any(find(one, lines) for one in check.lacking):
            continue
        judged += [block.source] if check.within else []
        for pattern in check.require:
            judged += (found := find(pattern, lines))[:1]
            if not found and (unsure := _behind_masks((pattern,), masked, matcher)):
                hidden += unsure
            elif not found:
                missing[f"{name} lacks `{pattern}`"] = [block.source] if check.within else []
        forbidden |= {f"{name} has `{one}`": found for one in check.forbid if (found := find(one, lines))}
        hidden += _behind_masks(check.forbid, masked, matcher)
        judged = judged or [Source("no line is forbidden")]
    doubtful = (*check.forbid, *check.having, *check.lacking, *(check.require if missing else ()))
    if forbidden:
        return violated(_listed([*forbidden, *missing]), _sources(forbidden, missing))
    if handed_down := _in_templates(platform, config, doubtful, matcher):
        return undecided("a group or profile holds such a line, and rules on text do not follow those", handed_down)
    if missing:
        return lacking(_listed(list(missing)), _sources(missing) or [Source("no line matches")])
    if hidden:
        return undecided("the answer depends on a secret, which rules on text do not see", dict.fromkeys(hidden))
    return _without_fault(check, config, judged, matcher)


def _without_fault(check: TextCheck, config: Branch, judged: list[Source], matcher: Matcher) -> Finding:
    if nested := _only_in_blocks(check, config, matcher):
        return undecided("a forbidden line stands inside a block; name that in `within`, or in the pattern", nested)
    if not judged:
        return Finding(Status.NOT_APPLICABLE, "No part of the config is of the kind that it judges.", (), True)
    proves = shown if not (check.within or check.forbid or check.lacking) else clean
    return proves("The config has what is required, and nothing that is forbidden.", judged)


def _blocks(within: str | None, branch: Branch, matcher: Matcher, above: str = "") -> Iterator[tuple[str, Branch]]:
    if within is None:
        yield "The config", branch
        return
    for child in branch.children:
        path = f"{above}{child.words}"
        if matcher.is_all_of(within, path):
            yield path, child
        else:
            yield from _blocks(within, child, matcher, f"{path} ")


def _behind_masks(patterns: tuple[str, ...], masked: list[tuple[str, Branch]], matcher: Matcher) -> list[Source]:
    """The lines that a pattern would match with some secret. The real one plays no part, so it is not given away."""

    def needs_secret(pattern: str, path: str) -> bool:
        before = MASK_MARKER.split(path)[0]
        if matcher.starts(pattern, path) or not matcher.could_start(pattern, before):
            return False
        if not matcher.could_start(pattern, f"{before}{MASK}"):
            return True
        # After `.*` anything could follow. It is about this line if it takes one of its own words only here.
        words = re.findall(r"\w+", re.sub(r"\\.", " ", pattern))
        return any(
            matcher.starts(pattern, MASK_MARKER.sub(word, path)) and not matcher.starts(pattern, f"- {word}")
            for word in words
        )

    return [branch.source for path, branch in masked if any(needs_secret(one, path) for one in patterns)]


def _only_in_blocks(check: TextCheck, config: Branch, matcher: Matcher) -> list[Source]:
    """A pattern that leaves out a line's parents would otherwise pass in silence."""
    if check.within or not check.forbid:
        return []
    nested = (branch for top in config.children for _, branch in top.walk())
    return [one.source for one in nested if any(matcher.starts(pattern, one.words) for pattern in check.forbid)]


def _in_templates(platform: Platform, config: Branch, patterns: tuple[str, ...], matcher: Matcher) -> list[Source]:
    if platform.templates is None or not patterns:
        return []
    lines = ((path, branch) for path, branch in config.walk() if platform.templates.match(path))
    found = (b.source for path, b in lines if any(matcher.starts(rf".* (?:{pattern})", path) for pattern in patterns))
    return list(dict.fromkeys(found))


def _listed(faults: list[str]) -> str:
    return "; ".join(cut_short(faults, _NAMED)) + "."


def _sources(*groups: dict[str, list[Source]]) -> list[Source]:
    return [source for group in groups for sources in group.values() for source in sources]
