"""Gives the recorder a last turn, however the process ends."""

import atexit
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, NoReturn

#: A process that is `killed` was cut off in the middle of its work.
Ending = Literal["exited", "killed"]

_SIGNAL_WAIT_SECONDS = 5


def before_exit(finish: Callable[[Ending], None]) -> None:
    atexit.register(finish, "exited")
    hard_exit = os._exit

    # This is how the children of `multiprocessing` and recycled workers end, and it skips `atexit`.
    def finish_and_exit(status: int) -> NoReturn:
        try:
            finish("killed" if status else "exited")
        finally:
            hard_exit(status)

    os._exit = finish_and_exit

    def on_signal(number: int, _frame: object) -> None:
        # A program's own handler may call the one that it replaced, and then expects to go on.
        if signal.getsignal(number) is not on_signal:
            return
        # The interrupted code may hold a lock that finishing needs, so this thread only waits, and not for ever.
        with suppress(RuntimeError):
            finishing = threading.Thread(target=finish, args=("killed",), daemon=True)
            finishing.start()
            finishing.join(_SIGNAL_WAIT_SECONDS)
        signal.signal(number, signal.SIG_DFL)
        os.kill(os.getpid(), number)

    if threading.current_thread() is threading.main_thread() and signal.getsignal(signal.SIGTERM) is signal.SIG_DFL:
        signal.signal(signal.SIGTERM, on_signal)
