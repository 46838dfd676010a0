"""`hopscope run` puts this folder on PYTHONPATH, so it runs before the program. Any Python 3 must be able to parse it."""

import os
import sys


def start_recording() -> None:
    from importlib.util import find_spec

    # A program that imports an installed Hopscope must share it with the recorder. Any other gets the copy around this file.
    installed = find_spec("hopscope")
    path = list(sys.path)
    if installed is None or installed.origin is None:
        sys.path.append(os.path.dirname(os.path.dirname(FOLDER)))
    try:
        from hopscope._launch import start_launched
    finally:
        sys.path[:] = path
    start_launched()


def run_hidden_sitecustomize() -> None:
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, this)


FOLDER = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != FOLDER]
try:
    if sys.hexversion >= 0x030A0000:
        start_recording()
    else:
        sys.stderr.write("hopscope: " + sys.executable + " is not recorded, since it is older than Python 3.10.\n")
finally:
    run_hidden_sitecustomize()
