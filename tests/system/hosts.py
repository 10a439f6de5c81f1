"""Test hosts: namespaces with their own name, network and /dev/shm. They need root."""

import subprocess
from contextlib import contextmanager
from dataclasses import dataclass

from harness import ENVIRONMENT

# A shell, since the first process has to collect the orphans. It ends when the test does.
BOOT = """set -e
hostname "$0"
mount --bind "$1" /etc/hosts
mount -t tmpfs tmpfs /dev/shm
ip link set lo up
echo ready
cat
true
"""


@dataclass
class Host:
    name: str
    process: int
    namespaces: list[str]

    @property
    def enter(self):
        """Runs the command that follows on this host, in the caller's folder."""
        return ["nsenter", f"--target={self.process}", *self.namespaces, "--wd=."]

    def __call__(self, *command, status=0, cwd=None, env=None):
        done = subprocess.run(
            [*self.enter, *map(str, command)],
            cwd=cwd,
            env=ENVIRONMENT | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert status in (None, done.returncode), done.stdout + done.stderr
        return done


@contextmanager
def host(name, folder, addresses, own_processes=False):
    """A host with only a loopback interface, which knows the given names' addresses.

    With its own processes, no daemon outlives it; but it cannot start any on another host.
    """
    namespaces = ["--net", "--uts", "--mount", *(["--pid"] if own_processes else [])]
    names = folder / f"{name}.hosts"
    known = {"localhost": "127.0.0.1"} | addresses
    names.write_text("".join(f"{address} {other}\n" for other, address in known.items()))
    unshare = ["unshare", *namespaces, "--mount-proc", "--kill-child"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*unshare, "sh", "-c", BOOT, name, names], text=True, **pipes) as parent:
        assert parent.stdout.readline() == "ready\n"
        child = int(subprocess.check_output(["pgrep", "--parent", str(parent.pid)]))
        yield Host(name, child, namespaces)
