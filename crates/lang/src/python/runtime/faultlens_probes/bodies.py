"""Compiles an edit that lies inside one function without the rest of its file, which may be far longer."""

from __future__ import annotations
import __future__

import ast
from collections.abc import Iterator
from itertools import accumulate
from types import CodeType
from typing import NamedTuple

from .plan import Plan
from .swapping import inner


class Body(NamedTuple):
    #: The bytes at which the function's first line starts, its body starts, and it ends.
    first: int
    start: int
    end: int
    #: The lines that open the classes around it.
    headers: bytes
    code: CodeType


class Bodies:
    def __init__(self, plan: Plan, codes: dict[str, CodeType]) -> None:
        self.plan, self.sources = plan, plan.sources()
        self.by_file = {file: self.find(file, codes[plan.paths[file]]) for file in plan.edited_files()}

    def find(self, file: int, module: CodeType) -> list[Body]:
        source = self.sources[file]
        starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]

        def within(owner: ast.Module | ast.ClassDef, code: CodeType, headers: bytes) -> Iterator[Body]:
            codes = {(it.co_name, it.co_firstlineno): it for it in inner(code)}
            for node in owner.body:
                if not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
                    continue
                own = codes.get((node.name, min(it.lineno for it in [node, *node.decorator_list])))
                first, start = starts[node.lineno - 1], starts[node.body[0].lineno - 1]
                if own and isinstance(node, ast.ClassDef):
                    header = source[first : first + node.col_offset] + f"class {node.name}:\n".encode()
                    yield from within(node, own, headers + header)
                elif own and start > first and node.end_lineno:
                    yield Body(first, start, starts[node.end_lineno], headers, own)

        # A part of a file would lose the line that names its encoding.
        return (
            []
            if b"coding" in source[:200] and not source.isascii()
            else [*within(ast.parse(source), module, b"")]
        )

    def around(self, edit: int) -> Body | None:
        """The function that holds all of that edit."""
        changes = self.plan.changes(edit)
        if not changes or any(change[0] != changes[0][0] for change in changes):
            return None
        file, start, end = changes[0][0], changes[0][1], changes[-1][2]
        return next((it for it in self.by_file[file] if it.start <= start and end <= it.end), None)

    def compiled(self, edit: int) -> tuple[CodeType, CodeType] | None:
        """The function's old and new code. None if the edit needs the whole file, or does not compile."""
        body = self.around(edit)
        if not body:
            return None
        file = self.plan.changes(edit)[0][0]
        edited = self.plan.sources(edit)[file]
        text = edited[body.first : body.end + len(edited) - len(self.sources[file])]
        flags = body.code.co_flags & __future__.annotations.compiler_flag
        try:
            code = compile(body.headers + text, body.code.co_filename, "exec", flags, dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None
        for _ in range(body.headers.count(b"\n") + 1):
            code = inner(code)[-1]
        return (body.code, code) if code.co_name == body.code.co_name else None
