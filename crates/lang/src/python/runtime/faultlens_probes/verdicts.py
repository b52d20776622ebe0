"""The plain run of a project's tests: a pytest plugin that limits their time and reports how each ends."""

from __future__ import annotations

import json
import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pytest

ORDERS, REPORT = 200, 201
#: Seconds from asking a test to stop until the process is ended.
GRACE = 1.0


def is_part(test: str, whole: str) -> bool:
    """A file that cannot be imported counts as one test, and once it can, stands for all of its own."""
    return test == whole or test.startswith(whole + "::")


class Verdicts:
    def __init__(self, orders: dict[str, Any]) -> None:
        self.only, self.done = orders["only"], set(orders["done"])
        self.seconds, self.seconds_after_a_hang = orders["seconds"], orders["seconds_after_a_hang"]
        self.verdict: str | None = None
        self.message = ""
        self.is_late = self.has_syntax_error = False

    def is_wanted(self, test: str) -> bool:
        return test not in self.done and (self.only is None or is_part(test, self.only))

    def tell(self, name: str, **more: object) -> None:
        os.write(REPORT, json.dumps({"name": name, **more}).encode() + b"\n")

    def tell_end(self, name: str, seconds: float) -> None:
        message = self.message.encode(errors="replace").decode()
        verdict = "time_limit" if self.is_late else self.verdict
        self.tell(name, has_ended=True, verdict=verdict, seconds=seconds, message=message)

    @contextmanager
    def limited(self) -> Iterator[None]:
        def stop(*_: object) -> None:
            self.is_late, self.seconds = True, self.seconds_after_a_hang
            pytest.fail("", pytrace=False)

        for clock in (signal.SIGPROF, signal.SIGALRM):
            signal.signal(clock, stop)
        signal.setitimer(signal.ITIMER_PROF, self.seconds)
        signal.setitimer(signal.ITIMER_REAL, 5 * self.seconds + 10)
        # A test can catch the failure, or never leave a calculation in C.
        signal.setitimer(signal.ITIMER_VIRTUAL, self.seconds + GRACE)
        try:
            yield
        finally:
            for timer in (signal.ITIMER_PROF, signal.ITIMER_REAL, signal.ITIMER_VIRTUAL):
                signal.setitimer(timer, 0)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self) -> Iterator[None]:
        # Importing is given longer than any one test.
        usual, self.seconds = self.seconds, max(self.seconds, 30)
        with self.limited():
            yield
        self.seconds = usual

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_setup(self) -> Iterator[None]:
        with self.limited():
            yield

    pytest_runtest_call = pytest_runtest_teardown = pytest_runtest_setup

    def pytest_exception_interact(self, node: Any, call: Any, report: Any) -> None:
        if not isinstance(node, pytest.Collector):
            return
        error = call.excinfo.value.__cause__ or call.excinfo.value
        if isinstance(error, SyntaxError):
            self.has_syntax_error = True
            print("\nerror", error.filename, error.lineno or 1, error.offset or 0, error.msg, sep="\t")
        elif self.is_wanted(report.nodeid):
            self.verdict, self.message = "runtime_error", f"{type(error).__name__}: {error}"
            self.tell_end(report.nodeid, 0)
        self.is_late = False

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if self.is_wanted(item.nodeid) and not self.has_syntax_error]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Iterator[None]:
        self.verdict, self.message, self.is_late, start = None, "", False, time.process_time()
        self.tell(item.nodeid)
        yield
        self.tell_end(item.nodeid, time.process_time() - start)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: Any) -> Any:
        report = (yield).get_result()
        if report.failed and self.verdict in (None, "accepted"):
            is_check = not call.excinfo or call.excinfo.errisinstance((AssertionError, pytest.fail.Exception))
            self.verdict = "wrong_answer" if is_check else "runtime_error"
            crash = getattr(report.longrepr, "reprcrash", None)
            self.message = crash.message if crash else report.longreprtext
        elif report.passed and report.when == "call" and self.verdict is None:
            self.verdict = "accepted"


def main(arguments: list[str]) -> int:
    """0 unless pytest could not do its job."""
    with open(ORDERS, "rb") as orders:
        plugin = Verdicts(json.load(orders))
    status = pytest.main([*arguments, "--tb=line", "--disable-warnings"], plugins=[plugin])
    codes = pytest.ExitCode
    return int(
        plugin.has_syntax_error or status not in (codes.OK, codes.TESTS_FAILED, codes.NO_TESTS_COLLECTED)
    )
