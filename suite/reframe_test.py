"""The standard suite as ReFrame tests, with the figure of merit as the performance variable.

reframe -c suite/reframe_test.py -t small -S program=$PWD/build/miniapp -S num_tasks=16 -r
"""

import shlex
import sys
from pathlib import Path
from typing import Any

import reframe as rfm
import reframe.utility.sanity as sn
from reframe.core.builtins import parameter, run_after, run_before, sanity_function, variable
from reframe.utility.typecheck import Bool

# The package is in tools/ in the source tree, and in python/ once installed.
sys.path += [str(Path(__file__).resolve().parents[1] / name) for name in ("tools", "python")]

from miniapp_tools.study.catalogue import PROBE, SIZES, case_files  # noqa: E402

FIGURE = r"^figure of merit: {} (?P<value>\S+) (?P<unit>\S+)$"


@rfm.simple_test
class MiniappSuite(rfm.RunOnlyRegressionTest):
    case_and_size = parameter(
        [(case, name) for name, size in SIZES.items() for case in size.usual_cases()],
        fmt="/".join,
    )
    program = variable(str, value="miniapp")
    weak = variable(Bool, value=False)

    valid_systems = ["*"]
    valid_prog_environs = ["*"]
    sourcesdir = None
    exclusive_access = True

    @run_after("init")
    def tag_with_case_and_size(self) -> None:
        self.case, self.size = self.case_and_size
        self.tags = {"miniapp", self.case, self.size}

    @run_before("run")
    def set_command(self) -> None:
        factor = SIZES[self.size].enlargement(self.case)
        if self.weak and self.case != PROBE:
            factor *= self.num_tasks
        self.executable = shlex.quote(self.program)
        self.executable_opts = [shlex.quote(str(case_files()[self.case]))]
        if factor > 1:
            self.executable_opts += ["--enlarge", str(factor)]

    @sanity_function
    def has_a_figure(self) -> Any:
        """The program gives one only if the answer is right."""
        return sn.assert_found(FIGURE.format(self.case), self.stdout)

    @run_before("performance")
    def read_the_figure(self) -> None:
        if self.is_dry_run():
            return
        pattern = FIGURE.format(self.case)
        value = sn.extractsingle(pattern, self.stdout, "value", float)
        unit = sn.extractsingle(pattern, Path(self.stagedir) / self.job.stdout, "unit").evaluate()
        self.perf_variables = {"figure_of_merit": sn.make_performance_function(value, unit)}
