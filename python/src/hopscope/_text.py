"""Python's values as the text that a span holds."""

import dataclasses
import json
from collections.abc import Mapping, Set
from hashlib import sha256
from typing import Any


def _jsonable(value: Any) -> object:
    if isinstance(value, type):
        return repr(value)
    if callable(getattr(value, "model_dump", None)):
        return value.model_dump(mode="json", exclude_none=True)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.repr}
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, Set) else str(value)


def written(value: object) -> str:
    """Text as it is, and anything else as JSON where it has that form."""
    if isinstance(value, str):
        return value
    try:
        return json.dumps(value, default=_jsonable, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    except Exception:
        try:
            return repr(value)
        except Exception:
            return object.__repr__(value)


def hash_of(text: str) -> str:
    return f"sha256:{sha256(text.encode(errors='replace')).hexdigest()}"
