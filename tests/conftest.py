import os
import signal
import subprocess
import sys
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from hypothesis import settings

from kbpop.plugin import Document

# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real data that KBPOP_DATA names."""
    if not os.environ.get("KBPOP_DATA"):
        pytest.skip("KBPOP_DATA names no data folder")
    return Path(os.environ["KBPOP_DATA"]).resolve()


@pytest.fixture(scope="session")
def parse():
    """Parse a string or a document with the real parser."""
    from kbpop.extraction.parser import shared_parser

    return lambda text: shared_parser().parse([Document(text) if isinstance(text, str) else text])[0]


@pytest.fixture
def kbpop(tmp_path):
    """Run the command line in tmp_path, and check that it ends with `status` and no traceback."""

    def run(*arguments, status=0, env=None):
        environment = {key: value for key, value in os.environ.items() if key != "KBPOP_STORE"}
        done = subprocess.run(
            [sys.executable, "-m", "kbpop", *map(str, arguments)],
            cwd=tmp_path,
            env=environment | (env or {}),
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
