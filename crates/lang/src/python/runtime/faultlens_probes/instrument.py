"""Compiles a file with calls to the tracer at its sites. Line numbers stay as they are."""

from __future__ import annotations

import ast
import codecs
from bisect import bisect_right

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

    from .plan import Plan


class Instrumenter(ast.NodeTransformer):
    def __init__(self, plan: Plan, file: int) -> None:
        self.path, self.source = plan.paths[file], plan.sources()[file]
        self.sites = [(start, end, site) for site, (own, start, end) in enumerate(plan.sites) if own == file]
        self.starts = [start for start, _, _ in self.sites]
        self.lines = self.source.splitlines(keepends=True)
        self.line_starts = [0]
        for line in self.lines:
            self.line_starts.append(self.line_starts[-1] + len(line))
        self.encoding = "utf-8"
        if not self.source.isascii():
            import re

            named = re.search(rb"(?m)^\s*#.*?coding[:=][ \t]*([-\w.]+)", b"".join(self.lines[:2]))
            self.encoding = named[1].decode() if named else self.encoding
        #: The part of the tree that each site stands for.
        self.nodes: dict[int, ast.AST] = {}

    def compiled(self) -> CodeType:
        tree = ast.parse(self.source, self.path)
        try:
            self.generic_visit(tree)
            return compile(tree, self.path, "exec", dont_inherit=True)
        except (SyntaxError, RecursionError):
            return compile(self.source, self.path, "exec", dont_inherit=True)

    def sites_on(self, line: int) -> list[int]:
        start, end = [*self.line_starts[line - 1 : line + 1], 0, 0][:2]
        return [site for first, last, site in self.sites if first < end and start < last]

    def site_of(self, node: ast.stmt | ast.expr | ast.excepthandler | ast.pattern) -> int | None:
        """The site that holds the start of `node`, whose column counts bytes of UTF-8."""
        line, column = self.lines[node.lineno - 1], node.col_offset
        if self.encoding != "utf-8":
            column = len(line.decode(self.encoding).encode()[:column].decode().encode(self.encoding))
        if node.lineno == 1 and line.startswith(codecs.BOM_UTF8):
            column += len(codecs.BOM_UTF8)
        offset = self.line_starts[node.lineno - 1] + column
        index = bisect_right(self.starts, offset) - 1
        if index < 0 or self.sites[index][1] <= offset:
            return None
        self.nodes.setdefault(self.sites[index][2], node)
        return self.sites[index][2]

    def visit(self, node: ast.AST) -> ast.AST | list[ast.stmt]:
        # Probes are added on the way out, so that none is visited.
        self.generic_visit(node)
        if isinstance(node, (ast.If, ast.While)):
            node.test = self.decided(node.test)
        elif isinstance(node, ast.For):
            site = self.site_of(node.target)
            if site is not None:
                self.nodes[site] = node.iter
                node.iter = call("turns", node.iter, call("at", node.iter, site), node.iter)
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            start = 0 if ast.get_docstring(node, clean=False) is None else 1
            names = [argument.arg for argument in node.args.args if argument.arg not in ("self", "cls")]
            node.body[start:start] = self.probe("at", node) + self.values(node, names)
        elif isinstance(node, ast.ExceptHandler):
            node.body[:0] = self.probe("chosen", node)
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, call("tick", node.iter))
        elif isinstance(node, ast.Lambda):
            node.body = placed(ast.BoolOp(ast.And(), [call("tick", node.body), node.body]), node.body)
        elif isinstance(node, ast.stmt):
            return self.statement(node)
        elif type(node).__name__ == "match_case":
            case: ast.match_case = node  # type: ignore[assignment]
            case.body[:0] = self.probe("chosen", case.pattern)
        return node

    def statement(self, node: ast.stmt) -> list[ast.stmt]:
        if isinstance(node, (ast.ClassDef, ast.Import, ast.ImportFrom, ast.Global, ast.Nonlocal)):
            return [node]
        targets: list[ast.expr] = []
        if isinstance(node, ast.Assign):
            targets = node.targets[:1]
        elif isinstance(node, (ast.AugAssign, ast.AnnAssign)) and node.value:
            targets = [node.target]
        if targets and isinstance(targets[0], (ast.Tuple, ast.List)):
            targets = targets[0].elts
        names = [target.id for target in targets if isinstance(target, ast.Name)]
        site = self.site_of(node)
        if site is not None and not names and isinstance(node, (ast.Assign, ast.Return)) and node.value:
            node.value = call("gave", node.value, site, node.value)
        return [*self.probe("at", node), node, *self.values(node, names)]

    def decided(self, test: ast.expr) -> ast.expr:
        site = self.site_of(test)
        return test if site is None else call("decided", test, call("at", test, site), test)

    def probe(self, name: str, node: ast.stmt | ast.excepthandler | ast.pattern) -> list[ast.stmt]:
        site = self.site_of(node)
        return [] if site is None else [placed(ast.Expr(call(name, node, site)), node)]

    def values(self, node: ast.stmt, names: list[str]) -> list[ast.stmt]:
        site = self.site_of(node)
        if site is None:
            return []
        reads = [placed(ast.Name(name, ast.Load()), node) for name in names[:4]]
        return [placed(ast.Expr(call("gave", node, site, read)), node) for read in reads]


if TYPE_CHECKING:
    from typing import TypeVar

    Node = TypeVar("Node", bound=ast.AST)


def placed(new: Node, old: ast.AST) -> Node:
    return ast.copy_location(new, old)


def call(name: str, place: ast.AST, *arguments: int | ast.expr) -> ast.expr:
    given = [placed(ast.Constant(it), place) if isinstance(it, int) else it for it in arguments]
    return placed(ast.Call(placed(ast.Name("_faultlens_" + name, ast.Load()), place), given, []), place)
