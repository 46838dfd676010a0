"""Finds the credentials that are beyond doubt. The store applies the full rules, so a hard case is left to it.

A value is taken whole or not at all, since the store could not tell the rest of it for a credential. None holds a quote or
half an escape, so JSON stays valid at any depth without being parsed.
"""

import re
from base64 import b64decode
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from ._names import read_data

_DATA = read_data("credentials.json")


def _compiled(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.ASCII)


_KEY = _compiled(*("{prefix}({rest})".format(**key) for key in _DATA["providerKeys"]))
#: In JSON, the `n` of a line break stands before the word, and may itself look like the start of one.
_KEY_START = _compiled(rf"(?<!\\)(?<![A-Za-z\d]{{16}}:)(?:{_DATA['keyStart']})", r"(?<=\\[nrt])")
#: A key may be one half of a pair, as in `id:secret`.
_KEY_END = _compiled(r"(?!:[A-Za-z\d])")
_EXAMPLE_KEY, _LONG_RUN = _compiled(_DATA["exampleKey"]), _compiled(_DATA["longRun"])
_JWT = _compiled(r"{prefix}(?:(?<![\w-]{prefix})|(?<=\\[nrt]{prefix})){rest}".format(**_DATA["jwt"]))
_PRIVATE_KEY = _compiled(
    r"{begin}{label}{afterLabel}(?:\s|\\+[nr])+[A-Za-z\d+/]{{40}}(?:[A-Za-z\d+/=\s]|\\+[nr/])*{end}{label}{afterLabel}".format(
        **_DATA["privateKey"]
    )
)
_BEARER, _BASIC, _ADDRESS = (_compiled("(?:{prefix}){rest}".format(**_DATA[name])) for name in ("bearer", "basic", "address"))

_WORD_BREAK = _compiled(_DATA["names"]["wordBreak"])
_SURE_NAME = _compiled(*(name["pattern"] for name in _DATA["names"]["sure"]))
_UNSURE_NAME = _compiled(*_DATA["names"]["never"], _DATA["names"]["action"])

_VALUE = r"[A-Za-z\d][\w!#$%*+./@^~-]{5,2000}={0,2}"
_VALUE_END = r"""(?=\s|\\+[nr]|$|[&;]\w+=|[,;](?:\s|$)|\\*["'](?:[\s,;)\]}]|\\+[nr"]|$))"""
_ENDS_VALUE = _compiled(_VALUE_END)
_ASSIGNED = _compiled(rf"""[:=] ?(?:(\\*["'])({_VALUE})\1|({_VALUE}){_VALUE_END})""")
_NAME_BEFORE = _compiled(r"""(?:(?<![\w.\\-])|(?<=\\[nrt]))([\w.-]+)(\\*["']\]?)? ?\Z""")
_CHOSEN = _compiled(r"(?=.*\d)(?=.*[A-Za-z])[A-Za-z\d][\w!#$%&*+./@^~-]{5,2000}={0,2}\Z")
_STAND_IN = _compiled(
    *_DATA["standIns"],
    # Placeholders, names of credentials and algorithms, references, e-mail addresses, numbers and versions.
    r"(?i:redacted|\*{3}|x{5}|\.\.|^(?:your|insert|enter|replace|example|placeholder|dummy|fake|mock)|here$)",
    r"(?i:passw|secret|token|key(?![a-z])|^(?:base|sha|aes|rsa|md|utf|oauth|argon|pbkdf|varchar|bytes|u?int)[_-]?\d)",
    r"^[A-Za-z_]\w*(?:[./][A-Za-z_]+\d?)+$|^[\w.+-]+@[\w-]+\.[a-z]{2,}$|^[\d.eE+-]+$|^v?\d+\.\d|^0x|^\d{1,3}[-+]|%[sd]",
)
#: Neighbours that words and names rarely have.
_JUMBLE = _compiled(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])|[a-z](?=[A-Z](?![a-z]{2}))")
_NAMES_USER = r"""(?i:(?:user(?:name)?|login|uid|host|server|db|database|name)\\*["']? ?[:=] ?\\*["']?|\s-[uhd] ?|[/@])"""


class Found(NamedTuple):
    start: int
    end: int
    #: What could be repeated elsewhere. A key that its shape gives away is found wherever it stands.
    secrets: tuple[str, ...] = ()


def _is_random(value: str) -> bool:
    return len(value) >= 16 and len(_JUMBLE.findall(value[:160])) >= max(4, min(len(value), 160) / 6)


def is_distinctive(value: str) -> bool:
    """Whether a value has letters and digits as a password does, and is nothing that stands in for one."""
    return bool(_CHOSEN.match(value)) and len(set(value)) >= 4 and not _STAND_IN.search(value[:160])


def is_sure_name(name: str) -> bool:
    words = "_".join(re.findall(r"[a-z\d]+", _WORD_BREAK.sub(" ", name[-96:]).lower()))
    return bool(_SURE_NAME.search(words)) and not _UNSURE_NAME.search(words)


def secrets_in(value: str, around: str) -> tuple[str, ...]:
    """Gives none if the text around a password also has it as a user, a host or a database, which a run mentions freely."""
    is_also_name = not _is_random(value) and re.search(rf"{_NAMES_USER}{re.escape(value)}(?!\w)", around)
    return () if is_also_name else (value, unquote(value))


def _found(match: re.Match[str], group: int) -> Found:
    start, end = match.span(group)
    return Found(start, end, secrets_in(match[group], match.string[max(0, start - 400) : end + 400]))


def _basic_password(token: str) -> str | None:
    try:
        pair = b64decode(token, validate=True).decode("ascii")
    except ValueError:
        return None
    return pair.partition(":")[2] if pair.isprintable() and re.search(r"\d|[a-z][A-Z]", token) else None


def _is_stated(assigned: re.Match[str]) -> bool:
    """Whether a credential's name is given this value, where neither code nor the next word of a sentence could stand."""
    value, at = assigned[2] or assigned[3], assigned.start()
    before = is_distinctive(value) and _NAME_BEFORE.search(assigned.string, max(0, at - 96), at)
    if not before or not is_sure_name(before[1]):
        return False
    is_variable = before[0].isupper() and not before[2] and assigned[0] == f"={value}"
    return bool(assigned[2]) or is_variable or _is_random(value)


def find(text: str) -> Iterator[Found]:
    """The findings come in no order, and may overlap."""
    for key in _KEY.finditer(text):
        rest = key[key.lastindex or 0][:200]
        is_whole = _KEY_START.match(text, key.start()) and _KEY_END.match(text, key.end())
        if is_whole and not _EXAMPLE_KEY.search(rest) and (_is_random(rest) or _LONG_RUN.search(rest)):
            yield Found(*key.span())
    for pattern in (_JWT, _PRIVATE_KEY):
        yield from (Found(*match.span()) for match in pattern.finditer(text))
    for bearer in _BEARER.finditer(text):
        is_word = re.fullmatch(r"[A-Za-z_-]+\d{0,4}", bearer[1])
        if is_distinctive(bearer[1]) and not is_word and _ENDS_VALUE.match(text, bearer.end()):
            yield _found(bearer, 1)
    for basic in _BASIC.finditer(text):
        if (password := _basic_password(basic[1])) and _ENDS_VALUE.match(text, basic.end()):
            yield Found(*basic.span(1), (basic[1], password))
    for address in _ADDRESS.finditer(text):
        if address[2] and is_distinctive(address[2]) and ("/" not in address[2] or _is_random(address[2])):
            yield _found(address, 2)
    yield from (_found(assigned, 2 if assigned[2] else 3) for assigned in _ASSIGNED.finditer(text) if _is_stated(assigned))
