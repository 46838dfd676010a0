"""The start of a process under `hopscope run`."""

import json
import os

from ._settings import settings
from ._setup import setup


def _restore_variables() -> None:
    """The launcher cannot know a command's language, so it sets OpenTelemetry's variables for all.

    A Python program is recorded without them, and its own exporters must find them as the user left them.
    """
    for name, (ours, theirs) in json.loads(os.environ.pop("HOPSCOPE_REPLACED", "{}")).items():
        if os.environ.get(name) != ours:
            continue
        if theirs is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = theirs


def start_launched() -> None:
    settings.launcher = os.environ.get("HOPSCOPE_LAUNCHER")
    if settings.launcher:
        _restore_variables()
        setup()
