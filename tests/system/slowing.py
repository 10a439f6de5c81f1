"""Makes one rank slow, or delays the packets of a link. The second needs root."""

import fcntl
import os
import select
import shlex
import signal
import struct
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace

import pytest


def with_slow_rank(miniapp, rank):
    """The same program, whose one rank is stopped for most of the time."""
    if miniapp.on_gpu:
        pytest.skip("stopping a process does not slow its kernels on a GPU")
    program = shlex.quote(str(miniapp.program))
    throttle = shlex.join([sys.executable, __file__, "throttle"])
    script = miniapp.write(
        "slowed",
        f'#!/bin/sh\n[ "${{OMPI_COMM_WORLD_RANK:-$PMI_RANK}}" = {rank} ] &&'
        f' exec {throttle} {program} "$@"\nexec {program} "$@"\n',
    )
    script.chmod(0o755)
    return replace(miniapp, program=script)


def throttle(*command):
    """Once the run has begun its summary, it gets about a tenth of the time."""
    summary = os.path.join(command[command.index("--output") + 1], "summary.json")
    process = subprocess.Popen(command, close_fds=False)
    while process.poll() is None:
        if os.path.exists(summary):
            process.send_signal(signal.SIGSTOP)
            time.sleep(0.02)
            process.send_signal(signal.SIGCONT)
        time.sleep(0.001)
    return process.returncode


def relay(seconds, *names):
    """Makes two network devices, and passes frames between them late. It ends with its input.

    This stands in for netem, which not every kernel has.
    """
    tunsetiff, tap_without_header = 0x400454CA, 0x1002
    ends = [os.open("/dev/net/tun", os.O_RDWR) for _ in names]
    for end, name in zip(ends, names, strict=True):
        fcntl.ioctl(end, tunsetiff, struct.pack("16sH22x", name.encode(), tap_without_header))
    print("ready", flush=True)
    under_way = []
    while True:
        pause = max(under_way[0][0] - time.monotonic(), 0) if under_way else None
        for end in select.select([*ends, sys.stdin], [], [], pause)[0]:
            if end is sys.stdin:
                return 0
            under_way.append(
                (time.monotonic() + float(seconds), sum(ends) - end, os.read(end, 1 << 16))
            )
        while under_way and under_way[0][0] <= time.monotonic():
            # A device that is still down refuses the frame, as a cable would lose it.
            with suppress(OSError):
                os.write(*under_way.pop(0)[1:])


if __name__ == "__main__":
    sys.exit({"throttle": throttle, "relay": relay}[sys.argv[1]](*sys.argv[2:]))
