"""Runs pytest in the copy of a project: plainly, or with a plan as a server."""

import os
import sys
from importlib.util import find_spec

#: Plugins that would move tests to other processes, trace them or shuffle them, each with what stops it.
STOPPED = {"xdist": "-n0", "pytest_cov": "--no-cov", "pytest_randomly": "-pno:randomly"}

if not find_spec("pytest"):
    sys.exit(f"{sys.executable} has no pytest; install it, or name another Python with --compiler")

from faultlens_probes import verdicts  # noqa: E402

project, plan = os.environ["FAULTLENS_PROJECT"], os.environ.pop("FAULTLENS_PLAN", None)
os.chdir(project)
sources = os.path.join(project, "src")
has_source_folder = os.path.isdir(sources) and not os.path.exists(os.path.join(sources, "__init__.py"))
sys.path[:1] = [project, sources] if has_source_folder else [project]
arguments = [flag for module, flag in STOPPED.items() if find_spec(module)]
arguments += [*sys.argv[1:], "--continue-on-collection-errors", "--maxfail=0", "--color=no"]
if plan:
    from faultlens_probes import suite

    suite.main(plan, arguments)
else:
    sys.exit(verdicts.main(arguments))
