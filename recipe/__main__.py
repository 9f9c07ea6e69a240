"""Make the bundled model. Each step is a `kbpop train`, and one that is already done is not repeated."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from kbpop.model import BUNDLED
from kbpop.training.outputs import check_destination

from .material import sample_of_pairs, write_records
from .prose.documents import generate

parser = argparse.ArgumentParser(prog="python -m recipe", description=__doc__)
parser.add_argument("data", type=Path, help="A folder that holds yago3/ and labelled/.")
parser.add_argument("--work", type=Path, default=Path("build/recipe"), help="Where the steps are kept.")
parser.add_argument("--out", type=Path, default=BUNDLED)
arguments = parser.parse_args()
work, sets = arguments.work, arguments.data / "labelled"


def kbpop(*words: object) -> None:
    subprocess.run([sys.executable, "-m", "kbpop", *map(str, words)], check=True)


def step(name: str, options: str, labelled: list[Path], base: Path | None, store: str = "yago") -> Path:
    if not (work / name).exists():
        kbpop(
            *("train", *options.split(), "--store", work / store, "--out", work / name),
            *(word for file in labelled for word in ("--labelled", file)),
            *("--calibrate-on", sets / "wiki-tune.jsonl.gz"),
            *(("--base", base) if base else ()),
        )
    return work / name


check_destination(arguments.out)
work.mkdir(parents=True, exist_ok=True)
if not (work / "yago").exists():
    kbpop("load", arguments.data / "yago3", "--store", work / "yago")
wiki, web = sets / "wiki-train.jsonl.gz", sets / "web-train.jsonl.gz"
prose = write_records(generate(), work / "prose.jsonl")
pairs = write_records(sample_of_pairs(sets / "pairs-train.jsonl.gz"), work / "pairs.jsonl")

# The encoder reads the web's sentences twice, since they are few, and uses no dictionary.
model = step(
    "encoder",
    "--ner encoder --relations encoder --set encoder.epochs=5 --set encoder.max_steps=20000 "
    "--set encoder.keep=0.4",
    [wiki, web, web, prose, pairs],
    None,
    store="none",
)
model = step("kernels", "--ner smm --relations csk --relations ck1", [wiki, web, prose, pairs], model)
model = step("hmm", "--ner hmm-vp4 --relations csk --keep csk", [wiki, web, prose, pairs], model)
model = step(
    "default", "--ner encoder --relations encoder --relations csk --keep encoder --keep csk", [], model
)
shutil.rmtree(arguments.out, ignore_errors=True)
shutil.copytree(model, arguments.out)
