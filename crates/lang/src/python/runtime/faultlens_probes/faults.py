"""Puts exceptions and values into words, without running any of the program's own code."""

from __future__ import annotations

import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

LONGEST = 40
KINDS: list[tuple[type[BaseException], str]] = [
    (LookupError, "out_of_range"),
    (ZeroDivisionError, "division_by_zero"),
    (RecursionError, "stack_overflow"),
    (NameError, "unset"),
    (OverflowError, "overflow"),
]


def shown(value: object, depth: int = 0) -> str:
    kind = type(value)
    if isinstance(value, int) and kind is int and value.bit_length() > 4 * LONGEST:
        return "a huge number"
    if isinstance(value, (str, bytes)) and kind in (str, bytes):
        return repr(value[:LONGEST]) + "…" * (len(value) > LONGEST)
    if kind in (int, float, bool, type(None), range):
        return repr(value)
    if isinstance(value, (list, tuple)) and kind in (list, tuple) and depth < 2:
        items = [shown(item, depth + 1) for item in value[:6]] + ["…"] * (len(value) > 6)
        return ("[%s]" if kind is list else "(%s)") % ", ".join(items)
    return f"<{kind.__name__}>"


def described(error: BaseException, node: ast.AST | None, frame: FrameType) -> tuple[str, str]:
    """The kind of fault, and a message with the variables that `node` reads."""
    kind = next((name for known, name in KINDS if isinstance(error, known)), "abort")
    if kind == "stack_overflow":
        return kind, "stack overflow: {it} recurses past the interpreter's limit"
    if isinstance(error, EOFError):
        return kind, "{it} asks for a line of input when none is left"
    words = [it if type(it) is str and not isinstance(error, KeyError) else shown(it) for it in error.args]
    message = ": ".join([type(error).__name__, *words[:2]])[:200]
    scope = {**frame.f_globals, **frame.f_locals}
    parts = ast.walk(node) if node and not hasattr(node, "body") else iter(())
    names = {it.id: None for it in parts if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Load)}
    facts = []
    for name in (name for name in names if name in scope):
        value = scope[name]
        if kind == "out_of_range" and type(value) in (list, tuple, str):
            facts.append(f"len({name}) = {len(value)}")
        elif not shown(value).startswith("<"):
            facts.append(f"{name} = {shown(value)}")
    where = f" (with {', '.join(facts[:4])})" if facts else ""
    return "bad_pointer" if "NoneType" in message else kind, " ".join(
        f"{{it}} raises {message}{where}".split()
    )
