"""Traces Python programs and switches edits in them. `docs/languages.md` says how the parts fit."""
