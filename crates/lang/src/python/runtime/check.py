"""Compiles the files that are named, and reports each finding as LEVEL, PATH, LINE, COLUMN and TEXT."""

import sys
import warnings


def report(level: str, path: str, line: int, column: int, text: object) -> None:
    print(level, path, line, column, " ".join(str(text).split()), sep="\t")


def check(path: str) -> bool:
    with open(path, "rb") as file:
        source = file.read()
    try:
        # `compile` lets bad bytes in a comment pass, but running the file does not.
        if not any(b"coding" in line for line in source.splitlines()[:2]):
            source.decode()
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            compile(source, path, "exec", dont_inherit=True)
    except UnicodeDecodeError as error:
        advice = "this line is not UTF-8: save the file as UTF-8, or name its encoding in a `# coding:` line"
        report("error", path, source.count(b"\n", 0, error.start) + 1, 0, advice)
    except SyntaxError as error:
        report("error", path, error.lineno or 1, error.offset or 0, error.msg)
    except (ValueError, MemoryError, RecursionError) as error:
        report("error", path, 1, 0, str(error) or "the program is nested too deeply")
    else:
        for warning in caught:
            report("warning", path, warning.lineno, 0, warning.message)
        return True
    return False


results = [check(path) for path in sys.argv[1:]]
sys.exit(0 if all(results) else 1)
