"""The speed of writing result.h5, against one plain sequential write of as many bytes.

Both go to the temporary folder (TMPDIR), and neither waits for the disk.
"""

import os
import tempfile
import time

from common import EXAMPLES, Bench, options, print_header, print_row


def plain_write_seconds(content: bytes) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        with open(os.path.join(folder, "plain"), "wb") as file:
            file.write(content)
        return time.perf_counter() - start


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--side", type=int, default=4000, help="of the square mesh")
    parsed = parser.parse_args()
    bench = Bench.of(parsed)
    keys = {"mesh.cells": [parsed.side] * 2, "precision": "double", "solver.max_iterations": 1}
    content = os.urandom(8 * parsed.side) * parsed.side

    def result_seconds() -> float:
        return float(bench.run(EXAMPLES / "jacobi.yaml", keys=keys)["timers"]["io/result"]["max"])

    ours = bench.median(result_seconds)
    plain = bench.median(lambda: plain_write_seconds(content))
    print_header("ranks", "result.h5", "plain write", "ratio")
    speeds = (f"{len(content) / seconds / 1e9:.2f} GB/s" for seconds in (ours, plain))
    print_row(bench.ranks, *speeds, f"{plain / ours:.2f}")


if __name__ == "__main__":
    main()
