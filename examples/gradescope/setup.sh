#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image. Add the compilers that the class uses.
set -euo pipefail
apt-get update
apt-get install -y build-essential
install -m 755 /autograder/source/faultlens /usr/local/bin/faultlens
faultlens --version
