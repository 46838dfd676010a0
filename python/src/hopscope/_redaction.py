"""Removes credentials from what a trace records, and tells the store enough to remove their repeats."""

import json
import re
from base64 import urlsafe_b64encode
from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import sha256
from typing import Any

from ._credentials import find, is_distinctive, is_sure_name, secrets_in
from ._names import RECORD
from ._settings import settings

REDACTED = "[REDACTED]"
FINGERPRINTS_HEADER = "hopscope-redacted"
_MAX_PER_HEADER = 64
_MAX_VALUES = 2000
_JSON_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*')
_STARTS_WORD = r"(?:(?<![A-Za-z\d\\])|(?<=\\[nrt])|(?<=%[\dA-F]{2})|(?<=\s-[a-z]))"


def _is_json(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict | list | str)
    except (ValueError, RecursionError):
        return False


def _without_matches(text: str) -> str:
    """Applies the user's patterns. JSON is read string by string, so that a match neither misses nor splits an escape."""
    if _is_json(text):
        return _JSON_TOKEN.sub(_token_without_matches, text)
    for pattern in settings.redact:
        pieces = re.split(rf'("|{re.escape(REDACTED)})', text)
        pieces[::2] = [pattern.sub(lambda match: match[0] and REDACTED, piece) for piece in pieces[::2]]
        text = "".join(pieces)
    return text


def _token_without_matches(token: re.Match[str]) -> str:
    is_string = token[0].startswith('"')
    value = json.loads(token[0]) if is_string else token[0]
    cleaned = _without_matches(value)
    return token[0] if cleaned == value else json.dumps(cleaned if is_string else REDACTED, ensure_ascii=token[0].isascii())


class Redactor:
    """Remembers the values that it removes and takes them out of later text too, so one redactor serves one trace."""

    def __init__(self) -> None:
        #: For each value, whether it is removed here wherever it stands. The store judges the others by their sentence.
        self.values: dict[str, bool] = {}
        #: How many of them the store has been told of.
        self.told = 0

    def remember(self, secrets: Iterable[str]) -> None:
        for secret in secrets:
            if len(self.values) < _MAX_VALUES:
                self.values[secret] = is_distinctive(secret)

    def text(self, text: str) -> str:
        pieces, kept = [], 0
        for start, end, secrets in sorted(find(text)):
            self.remember(secrets)
            if start >= kept:
                pieces += [text[kept:start], REDACTED]
            kept = max(kept, end)
        text = "".join([*pieces, text[kept:]])
        # One value may begin with another.
        for value in sorted((value for value in tuple(self.values) if value in text), key=len, reverse=True):
            if self.values[value]:
                text = re.sub(rf"{_STARTS_WORD}{re.escape(value)}(?![A-Za-z\d])", REDACTED, text)
        return _without_matches(text) if settings.redact else text

    def value(self, value: Any, name: str = "", record: Mapping[str, Any] | None = None) -> Any:
        """`name` is the value's key in `record`."""
        if isinstance(value, Mapping):
            return {self.text(key): self.value(item, key, value) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(self.value(item, name) for item in value)
        if not isinstance(value, str):
            return value
        if is_distinctive(value) and is_sure_name(name):
            self.remember(secrets_in(value, " ".join(f"{key}={value}" for key, item in (record or {}).items() if item == value)))
            return REDACTED
        return self.text(value)


@lru_cache(maxsize=5000)
def redactor_of(trace_id: int) -> Redactor:
    return Redactor()


class SpanRedaction:
    """Redacts the parts of one span, and keeps the list of those that held a credential."""

    def __init__(self, trace_id: int) -> None:
        """A root that has not started has the trace id 0."""
        self._trace_id = trace_id
        self._before_start = Redactor()
        self._fields: dict[str, None] = {}

    @property
    def redactor(self) -> Redactor:
        return redactor_of(self._trace_id) if self._trace_id else self._before_start

    def started(self, trace_id: int) -> None:
        self._trace_id = trace_id
        self.redactor.remember(tuple(self._before_start.values))

    def text(self, text: str, field: str) -> str:
        if (cleaned := self.redactor.text(text)) != text:
            self._fields[field] = None
        return cleaned

    def attributes(self, attributes: Mapping[str, Any] | None, prefix: str = "") -> dict[str, Any]:
        redactor = self.redactor
        given, known, cleaned = dict(attributes or {}), len(redactor.values), {}
        for key, value in given.items():
            new_key, new_value = redactor.text(key), redactor.value(value, key, given)
            cleaned[new_key] = new_value
            # NaN is not equal to itself.
            if new_key != key or (new_value is not value and new_value != value):
                self._fields[prefix + new_key] = None
        return self.attributes(cleaned, prefix) if len(redactor.values) > known else cleaned

    def listed_in(self, attributes: dict[str, Any]) -> dict[str, Any]:
        """Adds the fields to the `redacted` attribute."""
        listed = attributes.get(RECORD["redacted"], ())
        earlier = listed if isinstance(listed, list | tuple) else [listed]
        fields = list(dict.fromkeys([*map(str, earlier), *self._fields]))
        return {**attributes, RECORD["redacted"]: fields} if self._fields else attributes


def fingerprint(value: str, trace_id: int) -> str:
    """A value's length, a checksum and a salted hash, as `src/redact/fingerprints.ts` makes them."""
    units, total = value.encode("utf-16-be"), 0
    for at in range(0, len(units), 2):
        total = (total * 0x01000193 + int.from_bytes(units[at : at + 2], "big")) % 2**32
    salted = urlsafe_b64encode(sha256(f"{trace_id:032x} {value}".encode()).digest()).decode()
    return f"{trace_id:032x}:{len(units) // 2}.{total * 0x9E3779B1 % 2**32 >> 20}.{salted[:16]}"


def new_fingerprints(trace_ids: Iterable[int]) -> list[str]:
    """Values of the header by which the store finds what was removed here in earlier spans, and in other processes' spans."""
    prints = []
    for trace_id in set(trace_ids):
        redactor = redactor_of(trace_id)
        values = tuple(redactor.values)[redactor.told :]
        redactor.told += len(values)
        prints += [fingerprint(value, trace_id) for value in values]
    return [",".join(prints[at : at + _MAX_PER_HEADER]) for at in range(0, len(prints), _MAX_PER_HEADER)]
