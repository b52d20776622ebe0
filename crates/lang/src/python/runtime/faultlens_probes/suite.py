"""The server of a project. pytest collects the tests once, and each request runs one of them in a fork."""

from __future__ import annotations

import gc
import inspect
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import pytest

from .bodies import Bodies
from .plan import Plan
from .server import Worker, supervise
from .session import Session
from .swapping import Swapper
from .tracer import Tracer
from .verdicts import is_part

IMPORT_STEPS = 20_000_000
#: Edits that import the project again are tried until that comes to so many bytes; a few always are.
REIMPORTED_BYTES, FEWEST_REIMPORTS = 600_000, 8


class Judge:
    """A plugin that sees whether the tests of one run pass."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.has_passed = self.has_failed = False

    def fail(self, error: BaseException | None) -> None:
        if error and not self.has_failed:
            self.session.failed(error)
        self.has_failed = True

    def call(self, item: Any) -> None:
        """Runs a test without pytest's hooks, which take longer than most tests."""
        try:
            item.obj(**(item.callspec.params if item.fixturenames else {}))
            self.has_passed = True
        except BaseException as error:
            self.fail(error)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Any:
        # Describing a failure takes longer than most tests.
        item.repr_failure = item._repr_failure_py = lambda *_, **__: ""
        report = (yield).get_result()
        if report.failed:
            self.fail(call.excinfo and call.excinfo.value)
        self.has_passed |= report.passed and report.when == "call"


class FreshJudge(Judge):
    """The same, for a pytest that is started for one test."""

    def __init__(self, session: Session, test: str) -> None:
        super().__init__(session)
        self.test = test

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        is_other = collection_path.suffix == ".py" and collection_path.name not in self.test
        return is_other and collection_path.name != "__init__.py" or None

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if isinstance(node, pytest.Collector) and is_part(self.test, node.nodeid):
            self.fail(call.excinfo.value.__cause__ or call.excinfo.value)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if is_part(item.nodeid, self.test)]


class SuiteWorker(Worker):
    """Also a plugin of the pytest that collects."""

    def __init__(self, plan: Plan, arguments: list[str]) -> None:
        super().__init__(plan)
        self.session.switch(0)
        self.session.capture_imports()
        self.arguments, self.original, self.judge = arguments, self.session.codes, Judge(self.session)
        self.items: dict[str, pytest.Item] = {}
        self.swapper = Swapper(set(), set())
        self.bodies = Bodies(plan, self.original)
        self.edit = 0
        self.patch: tuple[CodeType, CodeType] | None = None
        self.direct: set[str] = set()
        self.too_dear: set[int] = set()
        #: Each site that importing ran, how often, and how often it was true.
        self.imported: list[tuple[int, int, int]] = []

    def watch_imports(self) -> None:
        def on_call(frame: FrameType, _event: str, _argument: object) -> None:
            if frame.f_code.co_filename in self.original:
                self.swapper.entered.add(id(frame.f_code))

        if isinstance(self.session, Tracer):
            self.session.start(IMPORT_STEPS)
        else:
            sys.settrace(on_call)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Iterator[None]:
        sys.settrace(None)
        self.items = {item.nodeid: item for item in session.items}
        if not session.config.getini("filterwarnings") and not session.config.getoption("pythonwarnings"):
            self.direct = {item.nodeid for item in session.items if needs_no_pytest(item)}
        self.swapper = Swapper(set(self.original), self.swapper.entered)
        self.too_dear = set(self.reimporting_edits()[self.affordable_reimports() :])
        if isinstance(self.session, Tracer):
            counts = enumerate(zip(self.session.hits, self.session.taken))
            self.imported = [(site, hits, taken) for site, (hits, taken) in counts if hits]
        sys.stdout.flush()
        gc.freeze()
        supervise(self)
        self.exit(0)
        yield

    def reimporting_edits(self) -> list[int]:
        """The likeliest first, as in the plan."""
        bodies = ((edit, self.bodies.around(edit)) for edit in self.plan.switches())
        return [edit for edit, body in bodies if not body or id(body.code) in self.swapper.entered]

    def affordable_reimports(self) -> int:
        return max(FEWEST_REIMPORTS, REIMPORTED_BYTES // (1 + sum(map(len, self.plan.sources()))))

    def switch(self, edit: int) -> bool:
        if edit in self.too_dear:
            return False
        self.edit, self.patch = edit, self.bodies.compiled(edit)
        return bool(self.patch) or self.session.switch(edit)

    def run(self, steps: int, recorded: int) -> str:
        session, judge, test = self.session, self.judge, sys.argv.pop()
        item, codes = self.items.get(test), session.codes
        pairs = [self.patch] if self.patch else [(old, codes[path]) for path, old in self.original.items()]
        if item and all(self.swapper.swap(*pair) for pair in pairs):
            session.start(steps, recorded)
            if isinstance(session, Tracer):
                for site, hits, taken in self.imported:
                    session.hits[site], session.taken[site] = hits, taken
            if test in self.direct:
                judge.call(item)
            else:
                item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        else:
            session.switch(self.edit)
            forget_project()
            judge = FreshJudge(session, test)
            session.start(steps + IMPORT_STEPS // 100, recorded)
            pytest.main(self.arguments, plugins=[judge])
        return "exit 0" if judge.has_passed and not judge.has_failed else "exit 1"


def needs_no_pytest(item: pytest.Item) -> bool:
    """Whether it is an ordinary function, with no fixture and no mark but its listed parameters."""
    if type(item) is not pytest.Function or inspect.iscoroutinefunction(item.obj):
        return False
    listed = set()
    for mark in item.iter_markers():
        if mark.name != "parametrize" or len(mark.args) != 2 or mark.kwargs.get("indirect"):
            return False
        names = mark.args[0]
        listed |= {name.strip() for name in (names.split(",") if isinstance(names, str) else names)}
    return set(item.fixturenames) <= listed


def forget_project() -> None:
    project = os.environ["FAULTLENS_PROJECT"] + os.sep
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__file__", None)).startswith(project):
            del sys.modules[name]


def main(plan_path: str, arguments: list[str]) -> None:
    plan = Plan(plan_path)
    plan.is_tidy = False
    plan.empty_invalid_files()
    # pytest would load test modules without their probes in order to explain their assertions.
    arguments = [*arguments, "--assert=plain", "--capture=no", "--tb=no"]
    worker = SuiteWorker(plan, arguments)
    worker.watch_imports()
    pytest.main(arguments, plugins=[worker, worker.judge])
