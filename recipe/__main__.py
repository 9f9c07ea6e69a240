"""Make the bundled model. A step that is already done is not repeated."""

import argparse
import logging
import shutil
from pathlib import Path

from kbpop.model import BUNDLED
from kbpop.training.outputs import check_destination

from . import bundle, examples, properties, students, teachers, teaching

STEPS = {
    step.__name__: step
    for step in (
        *(examples.yago, examples.labelled, examples.examples, examples.unlabelled, properties.properties),
        *(teachers.scout, teachers.teacher, teachers.judgements, teachers.screening, teachers.large),
        *(teaching.teaching, students.encoder, students.verifier, students.fast, students.classic),
        bundle.bundle,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m recipe", description=__doc__)
    parser.add_argument("data", type=Path, help="The folder of yago3/, labelled/, prose/ and the rest.")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=[*STEPS], help="Default: all, in order.")
    parser.add_argument("--work", type=Path, default=Path("build/recipe"), help="Where the steps are kept.")
    parser.add_argument("--out", type=Path, default=BUNDLED, help="The model folder to replace.")
    arguments = parser.parse_args()
    check_destination(arguments.out)
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X", level=logging.INFO)
    for name in arguments.steps:
        if not (done := arguments.work / name).exists():
            logging.info("%s", name)
            shutil.rmtree(partial := done.with_suffix(".partial"), ignore_errors=True)
            partial.mkdir(parents=True)
            STEPS[name](arguments.data, arguments.work, partial)
            partial.rename(done)
    if "bundle" in arguments.steps:
        shutil.rmtree(arguments.out, ignore_errors=True)
        shutil.copytree(arguments.work / "bundle", arguments.out)


if __name__ == "__main__":
    main()
