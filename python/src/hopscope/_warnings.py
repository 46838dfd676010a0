from contextlib import suppress

from ._settings import settings

_said: set[str] = set()


def warn(message: str) -> None:
    """A fault in recording never stops the program. It is told once."""
    if message in _said:
        return
    _said.add(message)
    if settings.launcher:
        from ._http import post

        # A test runner would swallow what this process prints, and each of its workers would say it again.
        with suppress(Exception):
            post(f"{settings.launcher}/warnings", message.encode(errors="replace"), {"content-type": "text/plain"}, timeout=10)
            return
    import logging

    logging.getLogger("hopscope").warning("hopscope: %s", message)
