"""Long work in the library, which Ctrl-C stops.

The library is called on a thread of its own. On the main thread, `KeyboardInterrupt` would be
raised inside the progress callback, where ctypes can only print it and go on.
"""

import threading
from collections.abc import Callable, Mapping
from queue import SimpleQueue
from typing import Any, NamedTuple

from ._abi import PROGRESS
from ._errors import Error
from ._keywords import option_name, option_text, option_values, with_final_underscores
from ._library import Handle, c, call, create, encode_terminated
from ._warnings import pass_on_warnings

# Work that cannot stop at once, such as reading an ARPA file, is then left to end by itself.
_SECONDS_TO_STOP = 1.0


class Progress(NamedTuple):
    """How far some work has come."""

    unit: str
    """What is being counted: "items", "fits", "neural items", "sentences" or "bytes"."""
    done: int
    total: int | None


OnProgress = Callable[[Progress], object]


class Job:
    def __init__(self, options: Mapping[str, Any], on_progress: OnProgress | None) -> None:
        if on_progress is not None and not callable(on_progress):
            raise TypeError("progress= takes a function of one argument, such as print")
        self.handle = Handle(c.realrank_job_free, c.realrank_job_new())
        self.notes: tuple[str, ...] = ()
        self._on_progress = on_progress
        for keyword, given in options.items():
            for value in option_values(given):
                self.set(keyword, value)

    def set(self, keyword: str, value: object) -> None:
        text = encode_terminated(option_text(keyword, value))
        self._call_about_options(c.realrank_job_set, option_name(keyword), text)

    def check(self, work: str) -> None:
        """Refuses a wrong option before a generator of items is used up."""
        self._call_about_options(c.realrank_job_check, work.encode())

    def run(
        self, function: Callable[..., int], free: Callable[..., None], *inputs: object
    ) -> Handle:
        """Calls one of the job's functions, and returns what it made."""
        outcome = self._watch(lambda: create(function, free, self.handle, *inputs))
        notes = (c.realrank_job_notes(self.handle, None) or b"").decode()
        self.notes = tuple(notes.split("\n")[:-1])
        pass_on_warnings(c.realrank_job_next_warning, self.handle)
        if isinstance(outcome, Handle):
            return outcome
        raise outcome

    def _watch(self, work: Callable[[], Handle]) -> Handle | Exception:
        events: SimpleQueue[Progress | Handle | Exception] = SimpleQueue()
        cancelled = threading.Event()

        def hear(_: object, unit: bytes, done: int, total: int) -> bool:
            events.put(Progress(unit.decode(), done, total or None))
            return cancelled.is_set()

        def work_and_report() -> None:
            callback = PROGRESS(hear)
            c.realrank_job_on_progress(self.handle, callback, None)
            try:
                events.put(work())
            except Exception as error:
                events.put(error)

        thread = threading.Thread(target=work_and_report, name="realrank", daemon=True)
        try:
            thread.start()
            last = None
            while isinstance(event := events.get(), Progress):
                if self._on_progress and event.unit and event != last:
                    self._on_progress(last := event)
            return event
        finally:
            cancelled.set()
            if thread.is_alive():
                thread.join(_SECONDS_TO_STOP)

    def _call_about_options(self, function: Callable[..., int], *arguments: object) -> None:
        try:
            call(function, self.handle, *arguments)
        except Error as error:
            error.args = (with_final_underscores(str(error)),)
            raise
