"""Reads a snippet into a tree of commands, whether its modes are shown by indentation or only by their order."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from platforms.indented.abbreviations import any_spelling, spelled_out
from platforms.indented.edit import family
from platforms.indented.edit.entries import CLOSER, Entry, indentation
from platforms.indented.edit.grammar import Grammar, pattern, rewritten, split_negation
from platforms.indented.reader import TextBlock
from platforms.limits import MAX_DEPTH, over_limit
from platforms.snippets import bad_line, not_config

# Several platforms run these from any mode.
_COMMANDS = any_spelling(
    "do|", "run|", "bas|h", "rel|oad", "reb|oot", "com|mit", "abo|rt", "discard|", "rollb|ack", "checkp|oint", "wr|ite",
    "cop|y", "del|ete", "era|se", "format| *:", "conf|igure", "sh|ow *", "cle|ar", "pin|g", "tracer|oute", "load|",
    "pyt|hon", "python3|", "tcl|sh", "guest|shell", "sudo|", "dir|", "more|", "mkd|ir", "rmd|ir", "ren|ame", "req|uest",
    "logo|ut", "qui|t", "start| tr|ansaction", "watch|", "clock| set|", "und|ebug", "source| *:", "scp| *:", "move| *:",
    "reset| sys|tem", "crypto| key| zeroize|",
)  # fmt: skip
_TOP_COMMANDS = any_spelling("dis|able", "admin|", "sour|ce", "test|", "ter|minal mon|itor", "deb|ug all|")
_ENTERS = any_spelling("conf|igure t|erminal", "conf|igure")
_EXIT = any_spelling("ex|it")
_STARTS_WELL = re.compile(r"[A-Za-z0-9!$][^\s;|&<>`{}]*(?: |$)")
_PLACEHOLDER = re.compile(r"\{\{.*\}\}|\{%")
_INTERFACE = re.compile(r"int(?:erface)? (?!breakout |profile )(?:range )?(?P<names>.+)")
_SHORT = (
    *("desc|ription", "ip| add|ress", "hostn|ame", "int|erface", "sw|itchport tr|unk al|lowed vl|an"),
    *("sw|itchport ac|cess vl|an", "sw|itchport mo|de", "sw|itchport"),
)
_ANY_SHORT = any_spelling(*_SHORT)
_SETTING_WITH_MODE = re.compile(r"service-policy |encapsulation |neighbor |username |route-policy |name ")
_MOST_INTERFACES = 2048
_DELIMITERS = "%#@~&$=+*/"


@dataclass(slots=True)
class _Open:
    """A line that may turn out to be a mode."""

    entry: Entry
    indent: int
    is_known: bool
    is_indented: bool = False  # Its statements are, so a line that is not has left it.
    is_set_off: bool = False  # A `!` has followed it.


def read(grammar: Grammar, snippet: str, *, to_be_typed: bool = False, known: Container[str] | None = None) -> Entry:
    """The commands are the root's children. A range of interfaces is given as one command for each.

    With `known`, a statement must start with one of those words.
    """
    root = _Reader(grammar, snippet.split("\n"), to_be_typed and grammar.has_help_key, known).read()
    root.children = [one for command in root.children for one in each_interface(grammar, command)]
    send_home(grammar, root)
    return root


def is_command(grammar: Grammar, text: str) -> bool:
    """Whether a line does something other than configure."""
    return bool(_COMMANDS.match(text) or pattern(grammar.commands).match(text))


def each_interface(grammar: Grammar, entry: Entry) -> list[Entry]:
    """A heading by the full name of each interface that this one names."""
    negation, rest = split_negation(entry.text)
    heading = _INTERFACE.fullmatch(rest)
    if heading is None or grammar.naming is None:
        return [entry]
    names = list(islice(grammar.naming.members(heading["names"]), _MOST_INTERFACES + 1))
    if len(names) > _MOST_INTERFACES:
        raise over_limit("A range names too many interfaces", _MOST_INTERFACES)
    texts = [f"{negation} interface {name}".lstrip() for name in names]
    is_whole = all(
        any(grammar.naming.members(f"x{part}") if part[:1].isdigit() else grammar.naming.members(part))
        for part in map(str.strip, heading["names"].split(","))
    )
    return [entry] if texts in ([], [entry.text]) or not is_whole else [entry.copy(text) for text in texts]


def send_home(grammar: Grammar, root: Entry) -> None:
    """Puts each statement that the device files in an inner mode under that mode's heading."""
    for mode in root.children if grammar.homes else ():
        for index, entry in enumerate(mode.children):
            if home := rewritten(grammar.homes, f"{mode.text}\n{entry.text}"):
                mode.children[index] = Entry(home, [entry])


def typed(grammar: Grammar, parent: Entry, path: tuple[str, ...] = ()) -> Iterator[str]:
    """The commands as lines. Each mode is left with `exit`, because a device pays no heed to indentation."""
    indent = grammar.indent * len(path)
    for command in parent.children:
        if command.block:
            yield from sendable(grammar, [indent + command.block[0].lstrip(), *command.block[1:]])
            continue
        yield indent + grammar.written(command.text)
        yield from typed(grammar, command, (*path, command.text))
        if command.children or grammar.mode((*path, command.text)):
            yield f"{indent}{grammar.indent}exit"


def sendable(grammar: Grammar, lines: Sequence[str]) -> list[str]:
    """A text block whose delimiter can be typed. The `^C` that devices print would be taken for `^` and a letter."""
    block = grammar.dialect.block_at(lines, 0)
    if block is None or block.start[1] <= block.heading_end or block.stop[0] >= len(lines):  # The last: never closed.
        return list(lines)
    rows = [*lines[: block.stop[0]], lines[block.stop[0]][: block.stop[1]]]
    text = "\n".join(rows)[block.start[1] :]
    own = lines[0][block.heading_end : block.start[1]].strip()
    delimiter = next((mark for mark in (own, *_DELIMITERS) if len(mark) == 1 and mark not in text), own)
    return f"{lines[0][: block.heading_end]} {delimiter}{text}{delimiter}".split("\n")


class _Reader:
    def __init__(
        self, grammar: Grammar, lines: Sequence[str], refuses_help: bool, known: Container[str] | None
    ) -> None:
        self._known = known
        self._refuses_help = refuses_help
        self._grammar = grammar
        self._lines = lines
        self._root = Entry("")
        self._open: list[_Open] = []
        self._left_at = 0  # The line that left config mode.

    def read(self) -> Entry:
        resume = 0
        for row, line in enumerate(self._lines):
            text, indent = line.strip(), len(indentation(line).expandtabs())
            if row < resume or not text:
                continue
            if text[0] in f"#{self._grammar.dialect.comments}" and not self._is_stored_comment(text):
                for mode in self._open:
                    mode.is_set_off |= text == "!" and mode.indent >= indent
            elif self._left_at:
                raise bad_line(self._left_at, "leaves config mode, but more follows it", "Remove that line.")
            elif not self._moves(text, indent, row + 1):
                block = self._grammar.dialect.block_at(self._lines, row)
                self._add(self._text_block(block, row) if block else self._statement(text, row + 1), indent, row + 1)
                resume = block.last + 1 if block else 0
        return self._root

    def _is_stored_comment(self, text: str) -> bool:
        kept = self._grammar.dialect.kept_comment
        return bool(self._open and text.startswith("!!") and kept and kept.match(text))

    def _moves(self, text: str, indent: int, line: int) -> bool:
        """Follows a line that only goes from one mode to another."""
        if text.lower() == "end":
            self._left_at = line
        elif text == "root":
            self._open.clear()
        elif CLOSER.fullmatch(text) or _EXIT.fullmatch(text):
            self._close_down_to(indent, lambda mode: True)
            closed = next((n for n, mode in enumerate(self._open) if _is_closed_by(text, mode.entry.text)), None)
            if closed is not None:
                del self._open[closed:]
            elif self._open and "-" not in text:
                self._open.pop()
            elif "-" not in text:
                self._left_at = line
        else:
            return not self._root.children and _ENTERS.fullmatch(text) is not None
        return True

    def _close_down_to(self, indent: int, stays: Callable[[_Open], bool]) -> None:
        while self._open:
            mode = self._open[-1]
            if mode.indent <= indent and (mode.is_known or mode.entry.children) and stays(mode):
                return
            self._open.pop()

    def _text_block(self, block: TextBlock, row: int) -> Entry:
        if block.last >= len(self._lines):
            raise bad_line(row + 1, "opens a text that never closes", "Add its closing delimiter.")
        lines = sendable(self._grammar, self._lines[row : block.last + 1])
        for number, line in enumerate(lines, row + 1):
            if not block.exact and line.strip() == "abort":  # It would make commands of the lines after it.
                raise not_config(number)
        node = self._grammar.platform.read_tree("\n".join([lines[0].lstrip(), *lines[1:], ""]))[0]
        return Entry(node.text, block=lines, content=node.children)

    def _statement(self, text: str, line: int) -> Entry:
        if is_command(self._grammar, text):
            raise not_config(line)
        if self._refuses_help and "?" in text:
            raise bad_line(line, "holds a `?`, which the device would answer with help", "Type this line by hand.")
        if not _STARTS_WELL.match(text) or text in ("no", "default") or _PLACEHOLDER.search(text):
            raise bad_line(line, f"is not a statement of {self._grammar.platform.title}")
        statement = spelled(self._grammar, self._grammar.dialect.read_tree(f"{text}\n")[0].text)
        word = statement.partition(" ")[0].lower()
        if self._known is not None and word[0].isalpha() and word not in ("no", "default") and word not in self._known:
            hint = "Spell the word in full. If it is right, type one such line on the device; netkeel then knows it."
            raise bad_line(line, "starts with a word that is not known as configuration, and may run a command", hint)
        return Entry(statement)

    def _add(self, command: Entry, indent: int, line: int) -> None:
        statement = split_negation(command.text)[1]
        if self._open and indent > self._open[-1].indent and self._may_hold(self._open[-1], statement):
            self._open[-1].is_indented = True
        else:
            self._close_down_to(indent, lambda mode: self._stays(mode, command, indent))
        if not self._open and (_TOP_COMMANDS.match(command.text) or self._needs_mode(command.text)):
            hint = "Put the line that enters its mode before it."
            raise bad_line(line, "belongs in a mode", hint) if self._needs_mode(command.text) else not_config(line)
        if len(self._open) >= MAX_DEPTH:
            raise bad_line(line, "is nested too deeply")
        (self._open[-1].entry if self._open else self._root).children.append(command)
        if statement == command.text and not command.block:
            path = [*(mode.entry.text for mode in self._open), command.text]
            self._open.append(_Open(command, indent, is_known=self._grammar.mode(path) is not None))

    def _needs_mode(self, text: str) -> bool:
        inner = self._grammar.dialect.never_top_level
        return bool(inner and inner.match(text)) and not self._grammar.mode([split_negation(text)[1]])

    def _may_hold(self, mode: _Open, statement: str) -> bool:
        """Indentation is believed, unless it is plain that the device would not follow it."""
        heading = mode.entry.text
        above = self._open[-2].entry.text if len(self._open) > 1 else ""
        if not mode.is_known and self._grammar.setting(above, heading) and not _SETTING_WITH_MODE.match(heading):
            return False
        is_port = len(self._open) == 1 and heading.startswith("interface ") and mode.is_known
        return not (is_port and pattern(family.GLOBAL).match(statement) and not self._takes(statement))

    def _takes(self, statement: str) -> bool:
        path = [mode.entry.text for mode in self._open]
        known = self._grammar.mode(path)
        return bool(known and (pattern(known.takes).match(statement) or self._grammar.mode([*path, statement])))

    def _stays(self, mode: _Open, command: Entry, indent: int) -> bool:
        """Whether the command belongs to the innermost open mode."""
        statement = split_negation(command.text)[1]
        if mode.indent < indent:
            return self._may_hold(mode, statement)
        if mode.is_indented or not mode.is_known:
            return len(self._open) == 1 and self._needs_mode(command.text)
        path = [one.entry.text for one in self._open]
        is_global = bool(command.block or pattern(family.GLOBAL).match(statement) or self._grammar.mode([statement]))
        if self._takes(statement):
            return not (mode.is_set_off and is_global)
        known = self._grammar.mode(path)
        opens_outer = any(self._grammar.mode([*path[:depth], statement]) for depth in range(1, len(path)))
        if is_global or opens_outer or (known and known.only):
            return False
        return not mode.is_set_off or (len(path) == 1 and self._needs_mode(command.text))


def _is_closed_by(closer: str, heading: str) -> bool:
    """`exit-address-family` and its like name the mode that they close."""
    name = closer.partition("-")[2]
    return bool(name) and heading.startswith((f"{name} ", f"template {name} "))


def spelled(grammar: Grammar, text: str) -> str:
    """A statement in the words that the device would print."""
    negation, rest = split_negation(spelled_out(text))
    if short := _ANY_SHORT.match(rest):
        full = next(phrase for phrase in _SHORT if any_spelling(phrase).fullmatch(short[0]))
        rest = full.replace("|", "") + rest[short.end() :]
    text = f"{negation} {rest}".lstrip()
    return rewritten(grammar.spellings, text) or text
