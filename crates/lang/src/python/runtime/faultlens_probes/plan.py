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

        # The plan lies beside the first file, and names each as the user would.
        names = [os.fsdecode(bytes.fromhex(name)) for name in every("file")]
        ways = [os.path.relpath(name, os.path.dirname(names[0]) or ".") for name in names]
        self.paths = [os.path.normpath(os.path.join(os.path.dirname(path), way)) for way in ways]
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

    def empty_invalid_files(self) -> None:
        """A project may hold files that are never imported, and could not be."""
        for number, source in enumerate(self._sources):
            try:
                compile(source, "", "exec", dont_inherit=True)
            except (SyntaxError, ValueError):
                self._sources[number] = b""

    def changes(self, switch: int) -> list[tuple[int, int, int, bytes]]:
        """Each file, start, end and new text of that edit, in order."""
        rows = (change.split(",") for change in self._edits[switch].split())
        return [(int(file), int(start), int(end), bytes.fromhex(text)) for file, start, end, text in rows]

    def switches(self) -> range:
        return range(1, len(self._edits))

    def edited_files(self) -> set[int]:
        return {int(edit.partition(",")[0]) for edit in self._edits if edit}

    def sources(self, switch: int = 0) -> list[bytes]:
        """The text of each file, with that edit made."""
        sources = list(self._sources)
        for file, start, end, text in reversed(self.changes(switch)):
            sources[file] = sources[file][:start] + text + sources[file][end:]
        return sources
