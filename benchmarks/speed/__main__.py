"""Time kbpop beside its peers, and print a table. Run it on an idle machine."""

import argparse
import os
import tempfile
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for the peers too, which it speeds up

from . import api, commands, kernels, recognisers
from .bench import Bench

SECTIONS = {
    "prose": commands.prose,
    "ingest": commands.ingest,
    "large-kb": commands.large_kb,
    "page": commands.page,
    "unchanged": commands.unchanged,
    "load": commands.load,
    "startup": commands.startup,
    "strings": api.strings,
    "store": api.store,
    "recognisers": recognisers.rows,
    "kernels": kernels.rows,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
parser.add_argument("--words", type=int, default=1_000_000, help="in the large corpus")
arguments = parser.parse_args()
print("| Work | Beside | Target | Measured | Peak MB |\n|---|---|---|---|---|")
with tempfile.TemporaryDirectory() as scratch:
    bench = Bench(arguments.data, Path(scratch), arguments.words)
    for *cells, peak in (row for name in arguments.only for row in SECTIONS[name](bench)):
        print("|", " | ".join([*cells, f"{peak:,.0f}" if peak else ""]), "|", flush=True)
