"""A session that runs the program with probes, and writes traces as `docs/probes.md` describes them."""

from __future__ import annotations

import builtins
import mmap
import sys

from .faults import described, shown
from .instrument import Instrumenter
from .session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from types import FrameType
    from typing import TypeVar

    from .plan import Plan

    Value = TypeVar("Value")

DEEPEST_STACK = 16


class Tracer(Session):
    def __init__(self, plan: Plan, stop: Callable[[], None]) -> None:
        super().__init__(plan, stop)
        self.files = {path: Instrumenter(plan, file) for file, path in enumerate(plan.paths)}
        self.codes = {path: file.compiled() for path, file in self.files.items()}
        count = len(plan.sites)
        # Shared with forked processes, so that the counts outlive a crash.
        self.memory = mmap.mmap(-1, 8 * (2 * count + 1))
        numbers = memoryview(self.memory).cast("q")
        self.hits, self.taken, self.last = numbers[:count], numbers[count:-1], numbers[-1:]
        self.lines: list[str] = []
        #: The calls that are open, outermost first, each with its depth and its latest step.
        self.calls: dict[FrameType, list[int]] = {}
        self.stack: list[int] = []
        self.recorded = self.room = 0
        for probe in (self.at, self.tick, self.decided, self.chosen, self.turns, self.gave):
            setattr(builtins, "_faultlens_" + probe.__name__, probe)

    def switch(self, edit: int) -> bool:
        return edit == 0

    def start(self, limit: int, recorded: int = 0) -> None:
        self.memory[:] = bytes(len(self.memory))
        self.last[0] = -1
        self.steps, self.limit, self.recorded, self.room = 0, limit, 0, recorded
        self.lines, self.calls, self.stack = [], {}, []

    def at(self, site: int) -> int:
        self.hits[site] += 1
        self.last[0] = site
        self.steps += 1
        if self.steps > self.limit:
            self.stop()
        if self.room:
            self.record(site)
        elif self.calls:
            self.calls = {}
        return site

    def tick(self) -> bool:
        self.steps += 1
        if self.steps > self.limit:
            self.stop()
        return True

    def decided(self, site: int, condition: object) -> bool:
        outcome = bool(condition)
        self.taken[site] += outcome
        if self.calls:
            self.note("true" if outcome else "false")
        return outcome

    def chosen(self, site: int) -> None:
        self.taken[self.at(site)] += 1

    def turns(self, site: int, items: Iterable[Value]) -> Iterator[Value]:
        for item in items:
            self.taken[site] += 1
            if self.calls:
                self.note(f"a turn with {shown(item)}")
            yield item
            self.at(site)
        self.note("at its end")

    def gave(self, site: int, value: Value) -> Value:
        self.last[0] = site
        if self.calls:
            self.note(shown(value))
        return value

    def own_frames(self) -> Iterator[FrameType]:
        """The program's frames that are running, innermost first."""
        frame: FrameType | None = sys._getframe(1)
        while frame:
            if frame.f_code.co_filename in self.files:
                yield frame
            frame = frame.f_back

    def open_call(self) -> list[int] | None:
        return next((self.calls[frame] for frame in self.own_frames() if frame in self.calls), None)

    def record(self, site: int) -> None:
        frame, outer = next(self.own_frames()), self.open_call()
        while len(self.calls) > (outer[0] if outer else 0):
            self.calls.popitem()
        call = self.calls.setdefault(frame, [len(self.calls) + 1, 0])
        call[1] = self.recorded
        self.lines.append(f"step {site} {call[0]}")
        self.recorded += 1
        self.room -= 1

    def note(self, text: str) -> None:
        call = self.open_call()
        if call:
            self.lines.append(f"value {call[1]} {text}")

    def site_at(self, frame: FrameType, line: int | None) -> int | None:
        file = self.files.get(frame.f_code.co_filename)
        sites = file.sites_on(line) if file and line else []
        ran = [site for site in sites if self.hits[site]]
        return self.last[0] if self.last[0] in sites else next(reversed(ran), None)

    def printed(self, end: int) -> None:
        frame = next(self.own_frames(), None)
        site = self.site_at(frame, frame.f_lineno) if frame and self.recorded else None
        if site is not None:
            call = self.open_call()
            self.lines.append(f"print {site} {end} {call[1] if call else -1}")

    def failed(self, error: BaseException) -> None:
        places, entry = [], error.__traceback__
        while entry:
            if entry.tb_frame.f_code.co_filename in self.files:
                places.append((entry.tb_frame, entry.tb_lineno))
            entry = entry.tb_next
        if isinstance(error, RecursionError):
            # Only the calls are to blame, not whatever ran when the last room went.
            places = places[:-1] or places
        self.note_stack(reversed(places))
        if self.stack:
            site, frame = self.stack[0], places[-1][0]
            kind, message = described(error, self.files[frame.f_code.co_filename].nodes.get(site), frame)
            self.lines.append(f"fault {kind} {site} {message}")

    def note_stack(self, places: Iterable[tuple[FrameType, int | None]]) -> None:
        is_within = False
        for (frame, line), _ in zip(places, range(DEEPEST_STACK)):
            site = self.site_at(frame, line)
            if site is None and not self.stack and line:
                # An import, which is never counted, can fail too.
                site = next(iter(self.files[frame.f_code.co_filename].sites_on(line)), None)
            if site is not None and not (is_within and self.stack[-1:] == [site]):
                self.stack.append(site)
            # A comprehension has a frame of its own, but is no call.
            is_within = frame.f_code.co_name.startswith("<")

    def end(self) -> str:
        self.limit, self.room, self.calls = sys.maxsize, 0, {}
        if not self.stack:
            self.note_stack((frame, frame.f_lineno) for frame in self.own_frames())
        return self.remains() + "".join(line + "\n" for line in self.lines)

    def remains(self) -> str:
        hits = [f"hits {site} {count} {self.taken[site]}\n" for site, count in enumerate(self.hits) if count]
        return "".join(hits + [f"stack {site}\n" for site in self.stack or self.last if site >= 0])
