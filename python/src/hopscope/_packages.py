"""Which packages are installed, and how to install the others."""

import shlex
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path

from ._warnings import warn

_OPENTELEMETRY = ("opentelemetry-sdk", "opentelemetry-exporter-otlp-proto-common")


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


def _install_line(packages: Iterable[str]) -> str:
    # OpenTelemetry's packages are released together, and the newest would replace those that a framework has pinned.
    pinned = version_of("opentelemetry-api")
    names = [f"{name}=={pinned}" if pinned and name in _OPENTELEMETRY else name for name in packages]
    # uv makes environments that have no pip.
    if find_spec("pip") is None:
        return shlex.join(["uv", "pip", "install", "--python", sys.executable, *names])
    return shlex.join([sys.executable, "-m", "pip", "install", *names])


def can_record(what: str, *packages: str) -> bool:
    """Whether these packages and OpenTelemetry's are there. If not, the user is told what to install."""
    missing = [name for name in (*_OPENTELEMETRY, *packages) if version_of(name) is None]
    if missing:
        warn(f"{what} is not recorded, since packages are missing. Install them with:\n  {_install_line(missing)}")
    return not missing
