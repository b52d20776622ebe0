"""One program under the eye of this process. A server uses it, and so can a test runner."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType
    from typing import Any

    from .plan import Plan


class Session:
    """Switches edits, and counts the lines run. `stop` is called at the limit and must not return."""

    def __init__(self, plan: Plan, stop: Callable[[], None]) -> None:
        self.plan, self.stop = plan, stop
        self.codes: dict[str, CodeType] = {}
        self.texts: dict[str, bytes] = {}
        self.switched: int | None = None
        self.steps = self.limit = 0

    def switch(self, edit: int) -> bool:
        """Makes that edit, or none for 0, in all that is imported later. False if it does not compile."""
        if edit != self.switched:
            texts = dict(zip(self.plan.paths, self.plan.sources(edit)))
            changed = [(path, text) for path, text in texts.items() if self.texts.get(path) != text]
            try:
                codes = {path: compile(text, path, "exec", dont_inherit=True) for path, text in changed}
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                return False
            self.codes, self.texts, self.switched = {**self.codes, **codes}, texts, edit
        return True

    def capture_imports(self) -> None:
        """Has the program's files imported from `codes`, not from the disk."""
        from importlib.machinery import SourceFileLoader

        from_disk = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            return self.codes.get(loader.path) or from_disk(loader, name)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]

    def start(self, limit: int, recorded: int = 0) -> None:
        """Begins a run of at most `limit` steps, of which a trace keeps the first `recorded`."""
        self.steps, self.limit = 0, limit

        def on_line(_frame: FrameType, _event: str, _argument: object) -> Any:
            self.steps += 1
            if self.steps > limit:
                self.stop()
            return on_line

        def on_call(frame: FrameType, _event: str, _argument: object) -> Any:
            return on_line if frame.f_code.co_filename in self.codes else None

        if "threading" in sys.modules:
            sys.modules["threading"].settrace(on_call)
        sys.settrace(on_call)

    def printed(self, end: int) -> None:
        """Told that the output now ends at that byte."""

    def failed(self, error: BaseException) -> None:
        """Told of an exception that the program did not catch."""

    def end(self) -> str:
        """Ends the run, and returns its trace."""
        sys.settrace(None)
        return ""

    def remains(self) -> str:
        """What is known of the trace of a forked process that died."""
        return ""
