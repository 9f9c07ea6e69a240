"""How the time and memory of `load --essential` grow. Usage: python -m benchmarks.load_scale 2 20

The arguments are sizes, in millions of triples. The KB is made up, in the form of YAGO 4.5, with an entity
for every five triples.
"""

import os
import random
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from kbpop.ontology.terms import RDF, RDFS, SCHEMA, YAGO

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def name(number: int) -> str:
    """Two words, which no other number has."""
    parts = [_SYLLABLES[number // len(_SYLLABLES) ** place % len(_SYLLABLES)] for place in (0, 1, 0, 2, 3, 4)]
    return f"{''.join(parts[:2]).title()}_{''.join(parts[2:]).title()}"


def write_kb(path: Path, entities: int) -> None:
    pick = random.Random(0).randrange
    with path.open("w", encoding="utf-8") as file:
        for prefix, iri in {"rdf": RDF, "rdfs": RDFS, "schema": SCHEMA, "yago": YAGO}.items():
            file.write(f"@prefix {prefix}: <{iri}> .\n")
        for own in map(name, range(entities)):
            for predicate, value in (
                ("rdf:type", "schema:Person"),
                ("rdfs:label", f'"{own.replace("_", " ")}"@en'),
                ("rdfs:comment", '"a person who is made up"@en'),
                ("schema:mainEntityOfPage", f"<https://en.wikipedia.org/wiki/{own}>"),
                ("schema:spouse", f"yago:{name(pick(entities))}"),
            ):
                file.write(f"yago:{own}\t{predicate}\t{value}\t.\n")


def main() -> None:
    print("| Triples | CPU time | A triple | Peak memory |\n|---|---|---|---|")
    for millions in map(float, sys.argv[1:]):
        with TemporaryDirectory() as folder:
            write_kb(kb := Path(folder, "kb.ttl"), int(millions * 200_000))
            command = [sys.executable, "-m", "kbpop", "load", "--essential", kb, "--store", f"{folder}/store"]
            _, status, usage = os.wait4(subprocess.Popen(command, stderr=subprocess.DEVNULL).pid, 0)
        if status:
            sys.exit("The load failed.")
        seconds, gigabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20
        print(
            f"| {millions:g}M | {seconds:.0f} s | {seconds / millions:.1f} µs | {gigabytes:.1f} GB |",
            flush=True,
        )


if __name__ == "__main__":
    main()
