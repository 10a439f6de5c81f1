#!/usr/bin/env python3
"""Checks the answers on several GPUs, and measures the real speed-up.

Each case runs on 1, 2, 4, … ranks, up to --ranks. With `parallel.reproducible`, its result must
have the very bits of one rank's; otherwise the case gets no figure, and the status is 1.
"""

import hashlib
import sys
from pathlib import Path

import h5py  # type: ignore[import-untyped]
from common import Bench, Summary, absolute, options, print_header, print_row
from workloads import all_works


class CheckingBench(Bench):
    def read(self, folder: Path) -> Summary:
        """Adds a digest of all the numbers in the result."""
        digest = hashlib.sha256()
        with h5py.File(folder / "result.h5") as result:
            for name in sorted(result):
                if result[name].dtype.kind in "fi":
                    digest.update(result[name][...].tobytes())
        return super().read(folder) | {"digest": digest.hexdigest()}


def main() -> int:
    parser = options(__doc__)
    parser.add_argument("--transport", default="auto", help="as parallel.transport")
    parser.add_argument("--etopo5", type=absolute, help="the global relief, for easyWave")
    parser.add_argument("--cases", nargs="+", default=[""], help="those whose names start so")
    parsed = parser.parse_args()
    bench = CheckingBench.of(parsed)
    counts = sorted({min(1 << k, parsed.ranks) for k in range(parsed.ranks.bit_length() + 1)})
    keys = {"parallel.transport": parsed.transport}

    all_right = True
    print_header("µs an iteration on ranks", *map(str, counts))
    for name, work in all_works(bench, parsed.etopo5).items():
        if not name.startswith(tuple(parsed.cases)):
            continue
        digests, times, cells = [], [], []
        for bench.ranks in counts:
            digests.append(work(False, {**keys, "parallel.reproducible": True})[1]["digest"])
            if digests[-1] != digests[0]:
                all_right = False
                cells.append("WRONG ANSWER")
                continue
            time, run = work(False, keys)
            times.append(time)
            cells.append(f"{time:.1f} ({times[0] / time:.1f}×, {run['parallel']['transport']})")
        print_row(name, *cells)
    return 0 if all_right else 1


if __name__ == "__main__":
    sys.exit(main())
