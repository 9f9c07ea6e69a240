"""The programs that kbpop is timed beside, each run as `python -m benchmarks.speed.peers NAME ARGUMENT…`."""

import sys
from pathlib import Path


def stock_spacy(model: str, folder: str, processes: str) -> None:
    import spacy

    texts = (path.read_text(encoding="utf-8") for path in sorted(Path(folder).iterdir()))
    for _ in spacy.load(model).pipe(texts, n_process=int(processes), batch_size=64):
        pass


def bulk_load(triples: str, store: str) -> None:
    import pyoxigraph

    pyoxigraph.Store(store).bulk_load(path=triples)


if __name__ == "__main__":
    {"stock_spacy": stock_spacy, "bulk_load": bulk_load}[sys.argv[1]](*sys.argv[2:])
