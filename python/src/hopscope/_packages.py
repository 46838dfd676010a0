"""Which packages are installed, and how to install the others."""

import os
import shlex
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path

from ._warnings import warn

_OPENTELEMETRY = ("opentelemetry-sdk", "opentelemetry-exporter-otlp-proto-common")
#: A second install line with nothing new in it would leave the user to choose.
_asked_for: set[str] = set()


def version_of(package: str) -> str | None:
    from importlib.metadata import PackageNotFoundError, version

    with suppress(PackageNotFoundError):
        return version(package)
    return None


def belongs_to(package: str, spec: ModuleSpec) -> bool:
    """Many programs have a module of their own that is named like a framework's, such as `agents`."""
    from importlib.metadata import distribution

    if version_of(package) is None:
        return False
    folder = Path(str(distribution(package).locate_file(spec.name.replace(".", "/"))))
    # An editable install keeps its files elsewhere.
    return not folder.is_dir() or spec.origin is None or Path(spec.origin).parent.resolve() == folder.resolve()


def _command_for(packages: Iterable[str]) -> str:
    # OpenTelemetry's packages are released together, and the newest would replace those that a framework has pinned.
    pinned = version_of("opentelemetry-api")
    wanted = dict.fromkeys([_OPENTELEMETRY[0], *packages])
    names = [f"{name}=={pinned}" if pinned and name in _OPENTELEMETRY else name for name in wanted]
    # uv makes environments that have no pip.
    pip = [sys.executable, "-m", "pip", "install"] if find_spec("pip") else ["uv", "pip", "install", "--python", sys.executable]
    line = f"\n  {shlex.join([*pip, *names])}"
    option = shlex.join(["--with", ",".join(names)])
    # The environment of `uv run` may last for one run only.
    return f"{line}\nor give uv run the option:\n  {option}" if "UV_RUN_RECURSION_DEPTH" in os.environ else line


def how_to_match(package: str, instrumentor: str) -> str:
    """The extra names the releases that an instrumentor is for, so the installer looks for one that fits."""
    command = _command_for([f"{package}=={version_of(package)}", f"{instrumentor}[instruments]"])
    return f"Install a release that fits with:{command}"


def can_record(what: str, *packages: str) -> bool:
    """Whether these packages and OpenTelemetry's are there. If not, the user is told what to install."""
    missing = [name for name in (*_OPENTELEMETRY, *packages) if version_of(name) is None]
    if not _asked_for.issuperset(missing):
        _asked_for.update(missing)
        warn(f"{what} is not recorded, since packages are missing. Install them with:{_command_for(missing)}")
    return not missing
