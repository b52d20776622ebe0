"""What the engine says of a program: its files, its sites and its edits."""

from __future__ import annotations

import os


class Plan:
    """Read from lines of words. Files and sites are numbered from 0, and edits from 1."""

    def __init__(self, path: str) -> None:
        with open(path, encoding="ascii") as file:
            rows = [line.partition(" ") for line in file.read().splitlines()]

        def every(wanted: str) -> list[str]:
            return [rest for kind, _, rest in rows if kind == wanted]

        folder = os.path.dirname(path)
        self.paths = [os.path.join(folder, os.fsdecode(bytes.fromhex(name))) for name in every("file")]
        self.modules = every("import")
        self.is_traced = bool(every("traced"))
        #: Whether a run leaves nothing behind that the next could notice.
        self.is_tidy = bool(every("tidy"))
        #: Each site's file, first byte and end.
        self.sites = [tuple(map(int, row.split())) for row in every("site")]
        self._edits = ["", *every("edit")]
        self._sources = []
        for name in self.paths:
            with open(name, "rb") as source:
                self._sources.append(source.read())

    def sources(self, switch: int = 0) -> list[bytes]:
        """The text of each file, with that edit made."""
        sources = list(self._sources)
        for change in reversed(self._edits[switch].split()):
            number, start, end, text = change.split(",")
            old = sources[int(number)]
            sources[int(number)] = old[: int(start)] + bytes.fromhex(text) + old[int(end) :]
        return sources
