"""Takes secrets out of what people typed, where no config syntax says which word is one."""

import re

from platforms.redaction import MASK, redact_prose

_LEADS = r"password|passwd|passphrase|passkey|secret|community|token|key|key-string|psk|pwd|auth|priv|md5"
_BETWEEN = (
    r"(?:on|for|of) \S+ (?:is|was|to)|is|was|to|as|of|set|now|"
    r"string|hash|encrypted|ascii|text|sha[0-9]*|aes[0-9]*|des|[0-9]{1,2}"
)
_AFTER_A_LEAD = re.compile(
    rf"""(?i)\b(?:{_LEADS})["']?(?>(?:[\s:=]+(?:{_BETWEEN}|{_LEADS})(?=[\s:=]))*)[\s:=]+("[^"]*"|'[^']*'|\S+)"""
)
# What follows "password" or "key" in a question about them.
_ORDINARY = re.compile(
    r"(?i)(?:a|an|the|on|in|at|for|from|and|or|that|with|is|was|are|were|not|still|too|last|any|anywhere|set|used?|"
    r"strings?|chang\w+|rotat\w+|polic\w+|length|hash\w*|stor\w+|fail\w*|missing|weak|expir\w+|configured|"
    r"findings?|issues?|problems?|risks?)[?.,!]?"
)


def without_secrets(text: str) -> str:
    """Those that show by their form, and the word after one such as `password`. A bare secret cannot be told."""

    def masked(match: re.Match[str]) -> str:
        return match[0] if _ORDINARY.fullmatch(match[1]) else match[0][: match.start(1) - match.start()] + MASK

    return _AFTER_A_LEAD.sub(masked, redact_prose(text))
