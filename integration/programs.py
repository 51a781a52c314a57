"""Runs outside programs. One that is missing fails its test: nothing here is skipped."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NODE_MODULES = ROOT / "integration" / "node_modules"
SERVER_COMMAND = Path(sys.executable).with_name("ddg-worker")
# Taken before the fixtures clear the proxy and certificate variables, which installers need.
INSTALLER_ENVIRONMENT = dict(os.environ)

_PATIENCE = 900


def attempt(*command, **options):
    options.setdefault("input", "")
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=_PATIENCE, **options)


def output_of(*command, **options):
    ended = attempt(*command, **options)
    assert ended.returncode == 0, f"{command} exited with {ended.returncode}:\n{ended.stdout}{ended.stderr}"
    return ended.stdout
