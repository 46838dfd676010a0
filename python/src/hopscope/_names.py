"""The names of the run record, from the files that the TypeScript code reads too."""

import json
from pathlib import Path
from typing import Any


def read_data(name: str) -> Any:
    return json.loads((Path(__file__).parent / "data" / name).read_bytes())


RECORD: dict[str, str] = read_data("attributes.json")
#: The entries of a message's headers. Each is written under its first name, and read under any.
HEADERS: dict[str, list[str]] = read_data("headers.json")

TRACER_NAME = "hopscope"
OPERATION = "gen_ai.operation.name"
AGENT_NAME = "gen_ai.agent.name"
