"""Makes an edit in modules that are already imported, by giving their functions new code."""

from __future__ import annotations

import gc
from inspect import CO_NEWLOCALS
from types import CodeType, FunctionType


class Swapper:
    def __init__(self, paths: set[str], entered: set[int]) -> None:
        #: The ids of the code that ran as the modules were imported, whose effects a swap cannot undo.
        self.entered = entered
        self.functions: dict[int, list[FunctionType]] = {}
        for thing in gc.get_objects():
            if type(thing) is FunctionType and thing.__code__.co_filename in paths:
                self.functions.setdefault(id(thing.__code__), []).append(thing)

    def swap(self, old: CodeType, new: CodeType) -> bool:
        """False if the module must be imported again."""
        if old is new or whole(old) == whole(new):
            return True
        if not old.co_flags & CO_NEWLOCALS:
            return own(old) == own(new) and all(map(self.swap, inner(old), inner(new)))
        if id(old) in self.entered or old.co_freevars != new.co_freevars:
            return False
        for function in self.functions.get(id(old), []):
            function.__code__ = new
        return True


def inner(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def own(code: CodeType) -> object:
    """What it does, without its line numbers and the bodies that it defines."""
    constants = [it.co_name if isinstance(it, CodeType) else repr(it) for it in code.co_consts]
    handlers = getattr(code, "co_exceptiontable", None)
    return code.co_code, code.co_names, code.co_varnames, code.co_freevars, code.co_flags, constants, handlers


def whole(code: CodeType) -> object:
    return own(code), [whole(it) for it in inner(code)]
