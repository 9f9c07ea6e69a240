"""Write the documents: python -m recipe.prose OUT.jsonl"""

import argparse
from pathlib import Path

from ..material import write_records
from .documents import DOCUMENTS, generate

parser = argparse.ArgumentParser(prog="python -m recipe.prose", description="Write labelled training text.")
parser.add_argument("out", type=Path)
parser.add_argument("--documents", type=int, default=DOCUMENTS)
parser.add_argument("--seed", type=int, default=0)
arguments = parser.parse_args()
write_records(generate(arguments.documents, arguments.seed), arguments.out)
