"""Starts miniapp-study and miniapp-plot."""

import shlex
import subprocess
import sys

from harness import ENVIRONMENT, ROOT

TOOLS = ROOT / "tools"


def launch_options(program, launcher):
    """They tell miniapp-study which program to run, and how."""
    return ["--miniapp", str(program), "--launcher", shlex.join(launcher)]


def run_tool(name, *arguments, cwd, status=0, folder=TOOLS):
    done = subprocess.run(
        [sys.executable, "-W", "error::UserWarning", folder / name, *map(str, arguments)],
        cwd=cwd,
        env=ENVIRONMENT,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == status and "Traceback" not in done.stderr, done.stdout + done.stderr
    return done
