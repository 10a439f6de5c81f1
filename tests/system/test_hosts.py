"""Runs on test hosts: across a network, with a full disk, and with a folder that both want."""

import json
import shlex
from pathlib import Path

import pytest
from hosts import host
from restarts import (
    ENDLESS,
    SMALL,
    STOPPED,
    assert_same_datasets,
    contents,
    failing_disk,
    launched_with,
    running,
    wait_until,
)

ADDRESSES = {"alpha": "192.0.2.1", "beta": "192.0.2.2"}


@pytest.fixture
def hosts(cluster, tmp_path):
    """Two, joined by a cable and to nothing else."""
    with host("alpha", tmp_path, ADDRESSES) as alpha, host("beta", tmp_path, ADDRESSES) as beta:
        alpha(*f"ip link add eth0 type veth peer name eth0 netns {beta.process}".split())
        for each in (alpha, beta):
            each("ip", "address", "add", f"{ADDRESSES[each.name]}/24", "dev", "eth0")
            each("ip", "link", "set", "eth0", "up")
        yield alpha, beta


@pytest.fixture
def on_both(hosts, miniapp):
    """Two ranks on alpha and the next on beta, which is reached by nsenter in place of ssh."""
    alpha, beta = hosts
    remote_shell = f'#!/bin/sh\nshift\nexec {shlex.join(beta.enter)} sh -c "$*"\n'
    (agent := miniapp.write("remote_shell", remote_shell)).chmod(0o755)
    flags = ["--host", "alpha:2,beta:2", "--mca", "plm_rsh_agent", str(agent)]
    flags += ["--mca", "pml", "ob1", "--mca", "btl", "tcp,self"]
    return launched_with(miniapp, before=alpha.enter, after=flags)


def bytes_on_the_cable(where):
    counts = json.loads(where("ip", "-json", "-stats", "link", "show", "eth0").stdout)[0]["stats64"]
    return counts["rx"]["bytes"] + counts["tx"]["bytes"]


def test_a_run_across_two_hosts_gives_the_same_result(hosts, on_both, miniapp):
    keys = {"mesh.cells": [1001, 41], "solver.max_iterations": 500}
    case = miniapp.write("small.yaml", SMALL)
    split = keys | {"parallel.ranks": [1, 4], "run.stop_after": 400}
    stopped = on_both(case, keys=split, ranks=4, status=STOPPED)
    assert [row["host"] for row in stopped.summary["devices"]] == ["alpha"] * 2 + ["beta"] * 2
    # Two of the ring's four borders lie between the hosts.
    assert bytes_on_the_cable(hosts[1]) > stopped.summary["traffic"]["halo_bytes"] / 2 > 1e6
    on_both(case, "--resume", keys=keys, ranks=3, output=stopped.output)
    alone = miniapp(case, keys=keys)
    assert_same_datasets(stopped.output / "result.h5", alone.output / "result.h5")


def small_disk(where, folder, size):
    """Returns the path by which the test reaches it."""
    folder.mkdir()
    where("mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", folder)
    return Path(f"/proc/{where.process}/root{folder}")


def test_a_folder_that_one_host_cannot_see_is_an_error(hosts, on_both, miniapp):
    small_disk(hosts[0], miniapp.folder / "local", "1m")
    run = on_both(miniapp.write("small.yaml", SMALL), ranks=4, output="local/run", status=1)
    assert run.stderr.count("every rank must see the same folder") == 1


@pytest.mark.parametrize(("ranks", "reserves"), [(3, True), (1, False), (2, False), (4, False)])
def test_a_full_disk_fails_the_run_and_leaves_the_checkpoints(hosts, miniapp, ranks, reserves):
    disk = small_disk(hosts[0], miniapp.folder / "disk", "1m")
    on_alpha = launched_with(miniapp, before=hosts[0].enter)
    case = miniapp.write("case.yaml", SMALL | {"mesh": {"cells": [300, 300]}})
    env = {} if reserves else failing_disk(miniapp, ".partial")
    keys = {"checkpoint.every": 10}
    run = on_alpha(case, keys=keys, output="disk", ranks=ranks, env=env, status=1)
    assert run.stderr.count("checkpoint_30.h5: No space left on device") == 1
    assert set(contents(disk)) == {"checkpoint_10.h5", "checkpoint_20.h5", "summary.json"}

    hosts[0]("mount", "-o", "remount,size=2m", miniapp.folder / "disk")
    assert "checkpoint_20.h5" in on_alpha(case, "--resume", output="disk", ranks=2).stdout
    assert_same_datasets(disk / "result.h5", miniapp(case).output / "result.h5")


@pytest.mark.parametrize(
    ("ranks", "every", "file"), [(1, 0, "result.h5"), (2, 1, "snapshot_0.h5"), (4, 0, "result.h5")]
)
def test_a_disk_that_fills_during_a_write_publishes_nothing(hosts, miniapp, ranks, every, file):
    disk = small_disk(hosts[0], miniapp.folder / "disk", "3m")
    case = miniapp.write("case.yaml", SMALL | {"mesh": {"cells": [1100, 980]}})
    run = launched_with(miniapp, before=hosts[0].enter)(
        case,
        keys={"output.every": every},
        output="disk",
        ranks=ranks,
        env=failing_disk(miniapp, ".partial"),
        status=1,
    )
    assert run.stderr.count(f"{file}: No space left on device") == 1
    assert set(contents(disk)) == {"summary.json"}


def test_a_job_on_another_host_is_refused_the_folder(hosts, miniapp):
    alpha, beta = (launched_with(miniapp, before=each.enter) for each in hosts)
    case = miniapp.write("endless.yaml", ENDLESS)
    with running(alpha, case, "--output", "shared", ranks=1):
        wait_until((miniapp.folder / "shared/summary.json").exists)
        assert " on alpha; wait for it" in beta(case, output="shared", status=2).stderr
