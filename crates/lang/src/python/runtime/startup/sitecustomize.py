"""Has every Python that a test starts import the copy, where an editable install names the original."""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from typing import Any

ORIGINAL, COPY = os.environ.get("FAULTLENS_ORIGINAL"), os.environ.get("FAULTLENS_PROJECT")


def in_copy(path: str) -> str:
    """What stands for `path` in the copy; or else `path`, as for a virtual environment in the project."""
    if not (ORIGINAL and COPY and os.path.isabs(path)):
        return path
    real = os.path.realpath(path)
    twin = COPY + real[len(ORIGINAL) :]
    return twin if (real + os.sep).startswith(ORIGINAL + os.sep) and os.path.exists(twin) else path


class CopyFinder:
    """For installs that add a finder of their own, and not a path."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec = next(filter(None, specs), None)
        origin = spec.origin if spec and spec.has_location else None
        twin = in_copy(origin) if origin and "site-packages" not in origin else origin
        return spec if twin == origin else spec_from_file_location(name, twin)


sys.path[:] = map(in_copy, sys.path)
sys.meta_path.insert(0, CopyFinder())
