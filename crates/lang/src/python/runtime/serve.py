"""Starts the server. The rest is imported, so that its bytecode is kept."""

from faultlens_probes.server import main

main()
