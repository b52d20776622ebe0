"""The server of `docs/probes.md`.

A forked worker takes the requests. It runs a tidy program many times, since a fork costs as much as twenty
runs, and any other program once. The first process replies for a worker that ends, and forks the next.
"""

from __future__ import annotations

import _signal as signal  # type: ignore[import-not-found]  # `signal` itself takes milliseconds to import.
import _warnings
import builtins
import io
import mmap
import os
import resource
import sys

from .plan import Plan
from .session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

REQUESTS, REPLIES, INPUT, OUTPUT, TRACE = range(200, 205)
#: Frames that the server and its probes add to the program's own.
OWN_FRAMES = 12
#: Seconds from asking a run to stop until it is killed.
GRACE = 0.2
NO_MORE_REQUESTS = b"done"


class Output(io.FileIO):
    """The standard output, which stops a run that prints too much."""

    def __init__(self, worker: Worker, limit: int) -> None:
        super().__init__(1, "w", closefd=False)
        self.worker, self.limit, self.length = worker, limit, 0

    def write(self, data: Any) -> int:
        written = super().write(data)
        self.length += written
        self.worker.session.printed(self.length)
        if self.length > self.limit:
            self.worker.stop("output 0")
        return written


class Worker:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        kind = Session
        if plan.is_traced:
            from .tracer import Tracer

            kind = Tracer
        self.session = kind(plan, lambda: self.stop("time 0"))
        #: Where a worker that is about to end leaves its reply.
        self.last_words = mmap.mmap(-1, 64)
        self.exit = os._exit
        self.is_stopping = False
        self.streams: list[Any] = []

    def serve(self) -> NoReturn:
        process = os.getpid()

        def exit_now(status: int) -> None:
            self.streams = []
            if os.getpid() == process:
                self.stop(f"exit {status & 255}")
            self.exit(status)

        os._exit = exit_now  # type: ignore[assignment]
        for clock in (signal.SIGPROF, signal.SIGALRM):
            signal.signal(clock, lambda *_: self.stop("time 0"))
        if "threading" in sys.modules:
            vars(sys.modules["threading"])["excepthook"] = lambda it: self.session.failed(it.exc_value)
        depth, settings = sys.getrecursionlimit() + OWN_FRAMES, dict(vars(sys))
        while True:
            request = os.read(REQUESTS, 1 << 16)
            while request and not request.endswith(b"\n"):
                request += os.read(REQUESTS, 1 << 16)
            if not request:
                self.leave(NO_MORE_REQUESTS)
            switch, steps, output, recorded, milliseconds, memory, *words = map(int, request.split())
            if not self.switch(switch):
                os.write(REPLIES, b"refused\n")
                continue
            vars(sys).update(settings)
            sys.setrecursionlimit(depth)
            sys.argv = [self.plan.paths[0], *arguments(words)]
            self.open_streams(output, is_buffered=not recorded)
            self.set_limits(milliseconds / 1000, memory)
            ending = self.run(steps, recorded)
            if os.getpid() != process:
                self.exit(0)
            if not self.plan.is_tidy or not ending.startswith("exit"):
                self.stop(ending)
            os.write(REPLIES, self.finish(ending))

    def switch(self, edit: int) -> bool:
        return self.session.switch(edit)

    def open_streams(self, limit: int, is_buffered: bool) -> None:
        os.dup2(INPUT, 0)
        os.dup2(OUTPUT, 1)
        output: Any = Output(self, limit)
        text: dict[str, Any] = {"encoding": "utf-8", "errors": "surrogateescape", "newline": "\n"}
        sys.stdin = io.TextIOWrapper(io.BufferedReader(io.FileIO(0, closefd=False)), **text)
        buffer = io.BufferedWriter(output) if is_buffered else output
        sys.stdout = io.TextIOWrapper(buffer, write_through=not is_buffered, **text)
        vars(sys).update(__stdin__=sys.stdin, __stdout__=sys.stdout)
        self.streams = [sys.stdout]

    def set_limits(self, seconds: float, memory: int) -> None:
        signal.setitimer(signal.ITIMER_PROF, seconds)
        # A long calculation in C never lets the handler run, and this clock has none.
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds + GRACE)
        if not self.plan.is_tidy:
            signal.setitimer(signal.ITIMER_REAL, 5 * seconds + 2)
        elif resource.getrlimit(resource.RLIMIT_DATA)[0] != memory:
            # Threads and numerical libraries reserve far more than they use, so they get no such limit.
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))

    def run(self, steps: int, recorded: int) -> str:
        path, ending = self.plan.paths[0], "exit 0"
        module = sys.modules["__main__"] = type(sys)("__main__")
        vars(module).update(__file__=path, __builtins__=builtins)
        self.session.start(steps, recorded)
        try:
            exec(self.session.codes[path], vars(module))
        except SystemExit as request:
            code = request.code
            ending = f"exit {code & 255 if isinstance(code, int) else int(code is not None)}"
        except MemoryError:
            vars(module).clear()
            ending = "memory 0"
        except BaseException as error:
            sys.settrace(None)
            self.session.failed(error)
            ending = "exit 1"
        if not self.plan.is_tidy:
            self.wind_down()
        self.flush()
        vars(module).clear()
        return ending

    def wind_down(self) -> None:
        """Does what the interpreter does as it ends."""
        if "threading" in sys.modules:
            threading = sys.modules["threading"]
            for thread in threading.enumerate():
                if thread is not threading.current_thread() and not thread.daemon:
                    thread.join()
        if "atexit" in sys.modules:
            sys.modules["atexit"]._run_exitfuncs()

    def flush(self) -> None:
        for stream in [sys.stdout, *self.streams] if self.streams else []:
            try:
                stream.flush()
            except Exception:
                # The program may have closed it, or be in the middle of writing to it.
                continue

    def finish(self, ending: str) -> bytes:
        trace = self.session.end()
        if trace:
            os.write(TRACE, trace.encode(errors="replace"))
        return f"{ending} {self.session.steps}\n".encode()

    def stop(self, ending: str) -> None:
        """Ends this process, since a program can catch any exception."""
        if not self.is_stopping:
            sys.setrecursionlimit(sys.getrecursionlimit() + 100)
            self.is_stopping = True
            self.flush()
            self.leave(self.finish(ending))

    def leave(self, words: bytes) -> NoReturn:
        self.last_words[: len(words)] = words
        self.exit(0)

    def reply_for(self, status: int) -> bytes:
        """The reply of a worker that has ended with that status."""
        words = self.last_words[:].rstrip(b"\0")
        self.last_words[:] = bytes(len(self.last_words))
        if words:
            return words
        os.write(TRACE, self.session.remains().encode())
        number = os.WTERMSIG(status)
        return b"time 0 0\n" if number == signal.SIGVTALRM else b"signal %d 0\n" % number


def arguments(numbers: list[int]) -> list[str]:
    words, at = [], 1
    for _ in range(numbers[0]):
        words.append(os.fsdecode(bytes(numbers[at + 1 : at + 1 + numbers[at]])))
        at += 1 + numbers[at]
    return words


def main() -> None:
    plan = Plan(sys.argv[1])
    # Warnings go nowhere, and showing one would import much.
    _warnings.filters.insert(0, ("ignore", None, Warning, None, 0))
    worker = Worker(plan)
    if len(plan.paths) > 1:
        worker.session.capture_imports()
    sys.path[0] = os.path.dirname(plan.paths[0])
    for name in plan.modules:
        try:
            __import__(name)
        except Exception:
            # The program will meet this error itself.
            continue
    supervise(worker)


def supervise(worker: Worker) -> None:
    reply = b"ready\n"
    while reply != NO_MORE_REQUESTS:
        process = os.fork()
        if not process:
            try:
                os.write(REPLIES, reply)
                worker.serve()
            finally:
                worker.exit(1)
        reply = worker.reply_for(os.waitpid(process, 0)[1])
