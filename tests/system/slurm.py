"""A SLURM of one node, on the loopback interface of a test host."""

import os
import re
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hosts import Host, host
from restarts import wait_until

ADDRESS = "127.0.0.2"
CONFIGURATION = """
ClusterName=test
SlurmctldHost=node
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
TmpFS={folder}
MailProg=/bin/true
MpiDefault=pmix
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
GresTypes=gpu
NodeName=node CPUs=8 Gres=gpu:2
PartitionName=test Nodes=node Default=YES MaxTime=60 State=UP
"""


@dataclass
class Slurm:
    node: Host
    folder: Path

    def __call__(self, *command, env=None, **options):
        ours = {
            "SLURM_CONF": str(self.folder / "slurm.conf"),
            # PMIx would try the system's munge.
            "PMIX_MCA_psec": "native",
            # Open MPI passes over a loopback interface that has two addresses.
            "OMPI_MCA_oob_tcp_if_include": "lo",
        }
        return self.node(*command, env=ours | (env or {}), **options)

    def job(self, number):
        return dict(re.findall(r"(\S+?)=(\S*)", self("scontrol", "show", "job", number).stdout))

    def wait(self):
        wait_until(lambda: not self("squeue", "--noheader").stdout, seconds=90)


@contextmanager
def running_slurm(folder):
    (folder / "slurm.conf").write_text(CONFIGURATION.format(folder=folder))
    (folder / "gres.conf").write_text(f"Name=gpu File={folder}/gpu[0-1]\n")
    for name in ("gpu0", "gpu1", "munge.key"):
        (folder / name).write_bytes(os.urandom(64))
        (folder / name).chmod(0o600)
    for name in ("state", "spool"):
        (folder / name).mkdir()
    with host("node", folder, {"node": ADDRESS}, own_processes=True) as node:
        # Name look-ups for IPv4 fail while 127.0.0.1 is the only address.
        node("ip", "address", "add", f"{ADDRESS}/8", "dev", "lo")
        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "log", "pid", "seed")]
        # --force: pytest's folders are closed to other users, which munged would warn of and stop.
        node("munged", "--force", f"--socket={folder}/munge.socket", *files)
        slurm = Slurm(node, folder)
        slurm("slurmctld")
        slurm("slurmd")
        wait_until(lambda: slurm("sinfo", "-h", "-o%t", status=None).stdout == "idle\n")
        yield slurm
