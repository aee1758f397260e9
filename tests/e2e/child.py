"""Run a test in a pytest of its own, inside a loopback-only network namespace.

The main pytest cannot do this job: its Home Assistant plugin forbids sockets, and a
process that has entered a namespace cannot leave it for the tests that need a network.
"""

import os
from pathlib import Path
import subprocess
import sys
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import pytest

from demo import isolation

MARKER = "PERMEAR_E2E_CHILD"
FOLDER = Path(__file__).parent


class ChildTest(pytest.Item):
    """Stands for one test in the main pytest. It uses no fixtures, autouse or not."""

    def runtest(self):
        with TemporaryDirectory() as folder:
            report = Path(folder, "report.xml")
            child = subprocess.run(
                [
                    *isolation.prefix(),
                    *(sys.executable, "-m", "pytest", "-q", self.nodeid),
                    *("-p", "pytest_asyncio.plugin", "-p", "pytest_timeout"),
                    *("-p", "no:cacheprovider", "-o", "addopts="),
                    f"--confcutdir={FOLDER}",
                    f"--junitxml={report}",
                ],
                cwd=self.config.rootpath,
                env=os.environ
                | {
                    MARKER: "1",
                    "PYTEST_ADDOPTS": "",
                    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
                },
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                check=False,
            )
            if child.returncode:
                pytest.fail(child.stdout, pytrace=False)
            if (skipped := ElementTree.parse(report).find(".//skipped")) is not None:
                pytest.skip(skipped.get("message", ""))

    def repr_failure(self, excinfo, style=None):
        if excinfo.errisinstance(pytest.fail.Exception):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self):
        return self.path, 0, self.name


def in_child(test: pytest.Item) -> ChildTest:
    child = ChildTest.from_parent(test.parent, name=test.name)
    # The child enforces the time limit, because only it can stop its Home Assistant.
    child.add_marker(pytest.mark.timeout(0))
    return child
