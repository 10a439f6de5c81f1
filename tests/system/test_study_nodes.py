"""miniapp-study nodes, with a slowed rank, with a delayed link, and with made-up figures."""

import csv
import shlex
import subprocess
import sys
from contextlib import ExitStack

import pytest
import slowing
from hosts import host
from miniapp_tools.study.outliers import Link, Rank, Survey
from miniapp_tools.study.report.heat_maps import heat_maps
from tool_runs import launch_options, run_tool

ADDRESSES = {name: f"192.0.2.{k}" for k, name in enumerate(("alpha", "beta", "gamma", "delta"), 1)}
DELAY = 0.02


def survey(miniapp, launcher, *options):
    """Returns what was printed, and the table's rows. Something must be slow."""
    where = [*launch_options(miniapp.program, launcher), "--output=nodes"]
    options = [*where, "--repeats=1", "--set=network.bytes=[4096]", *options]
    done = run_tool("miniapp-study", "nodes", *options, cwd=miniapp.folder, status=3)
    assert "<img" in (miniapp.folder / "nodes/report.html").read_text()
    with (miniapp.folder / "nodes/nodes.csv").open() as file:
        return done.stdout, list(csv.DictReader(file))


def test_a_slowed_rank_is_flagged(miniapp):
    slowed = slowing.with_slow_rank(miniapp, 2)
    keys = ["--set=triad.length=3000000", "--set=repeats=10"]
    printed, rows = survey(slowed, miniapp.launcher, "--ranks=3", *keys)
    kernel = {row["rank"]: float(row["value"]) for row in rows if row["probe"] == "kernel"}
    assert len(kernel) == 3 and min(kernel, key=kernel.get) == "2"
    assert f"rank 2 on {rows[0]['host']}  " in printed


@pytest.fixture
def four_hosts(cluster, miniapp):
    """They hang on a switch in alpha, delta by a slow cable. Yields their launcher."""
    with ExitStack() as stack:
        hosts = [stack.enter_context(host(name, miniapp.folder, ADDRESSES)) for name in ADDRESSES]
        alpha, delta = hosts[0], hosts[-1]
        alpha(*["ip", "link", "add", "eth0", "type", "bridge"])
        for each in hosts[1:-1]:
            far_end = f"peer name eth0 netns {each.process}"
            alpha(*f"ip link add name to_{each.name} type veth {far_end}".split())
        cable = [
            *alpha.enter,
            sys.executable,
            slowing.__file__,
            "relay",
            str(DELAY),
            "to_delta",
            "far",
        ]
        relay = stack.enter_context(
            subprocess.Popen(cable, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        )
        assert relay.stdout.readline() == b"ready\n"
        alpha(*f"ip link set far netns {delta.process}".split())
        delta(*["ip", "link", "set", "far", "name", "eth0"])
        for each in hosts[1:]:
            alpha(*f"ip link set to_{each.name} master eth0 up".split())
        for each in hosts:
            each("ip", "address", "add", f"{ADDRESSES[each.name]}/24", "dev", "eth0")
            each("ip", "link", "set", "eth0", "up")
        cases = "".join(
            f'{each.name}) shift; exec {shlex.join(each.enter)} sh -c "$*";;\n' for each in hosts
        )
        (agent := miniapp.write("remote_shell", f"#!/bin/sh\ncase $1 in\n{cases}esac\n")).chmod(
            0o755
        )
        flags = ["--host", ",".join(ADDRESSES), "--mca", "plm_rsh_agent", str(agent)]
        flags += ["--mca", "btl", "tcp,self", "--map-by", "ppr:{ranks_per_node}:node"]
        yield [*alpha.enter, *miniapp.launcher, *flags]


def test_a_delayed_link_is_flagged_and_its_node_named(miniapp, four_hosts):
    options = ["--nodes=4", "--ranks-per-node=1", "--set=triad.length=1000", "--set=repeats=5"]
    printed, rows = survey(miniapp, four_hosts, *options)
    links = {
        (row["host"], row["partner"]): float(row["value"])
        for row in rows
        if row["probe"] == "latency"
    }
    assert len(links) == 4
    for ends, microseconds in links.items():
        assert (microseconds >= 1e6 * DELAY) == ("delta" in ends)
    assert "link between alpha and delta" in printed and "All links of delta are slow" in printed


def test_one_slow_rank_of_many_and_one_slow_link_stand_out():
    ranks = [Rank(k, f"node{k // 4}", {"triad": 10 + k % 3 / 2, "kernel": 50}) for k in range(4000)]
    ranks[2001].rates["triad"] = 7
    links = [Link((f"node{k}", f"node{k + 1}"), k % 2, 2e-6, 20) for k in range(999)]
    links[17] = Link(links[17].ends, 1, 2e-6, 5)
    found = Survey(ranks, links)
    assert [(each.where, each.probe, each.slowdown) for each in found.outliers(0.2)] == [
        ("link between node17 and node18", "bandwidth", 4),
        ("rank 2001 on node500", "triad", 1.5),
    ]
    assert len(found.outliers(0.4)) == 1 and not found.badly_connected()
    assert heat_maps(found).axes[0].images[0].get_array().min() == pytest.approx(7 / 10.5)
