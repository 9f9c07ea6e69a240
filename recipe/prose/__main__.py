"""Write the documents: python -m recipe.prose OUT.jsonl"""

import argparse
import json
from pathlib import Path

from .documents import DOCUMENTS, generate

parser = argparse.ArgumentParser(prog="python -m recipe.prose", description="Write labelled training text.")
parser.add_argument("out", type=Path)
parser.add_argument("--documents", type=int, default=DOCUMENTS)
parser.add_argument("--seed", type=int, default=0)
arguments = parser.parse_args()
with arguments.out.open("w", encoding="utf-8") as out:
    for record in generate(arguments.documents, arguments.seed):
        print(json.dumps(record, ensure_ascii=False), file=out)
