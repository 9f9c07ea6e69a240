"""Time the page's calls on a store of a million made-up claims, beside one of ten thousand.

python -m tests.web.million FOLDER    The stores are built in FOLDER, unless they are there already.
"""

import json
import random
import sys
import time
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from kbpop import KnowledgeBase
from kbpop.ingestion.opening import writing
from kbpop.plugin import Document
from kbpop.store import files, journal
from kbpop.store.documents import Run
from kbpop.store.records import (
    UNQUALIFIED,
    ClaimRecord,
    DocumentRecord,
    End,
    MentionRecord,
    distinct,
    keyed,
    mint,
    passage_number,
)
from kbpop.store.vocabulary import DEFAULT_BASE, YAGO, digest
from kbpop.web.server import serving

SIZES = 10_000, 1_000_000
_CLAIMS_EACH, _DOCUMENTS_A_COMMIT = 20, 5000
_PHRASES = {
    "wasBornIn": "was born in",
    "diedIn": "died in",
    "livesIn": "lives in",
    "isCitizenOf": "is a citizen of",
    "isPoliticianOf": "is a politician of",
}
_HUB = f"{DEFAULT_BASE}loc/place_1"


def document(number, chance):
    """Ten people, and places of which a few are everywhere. Every document repeats one fact."""
    entities, claims, mentions, text = {}, [], [], ""

    def write(name, kind):
        nonlocal text
        entity, start = entities.setdefault(mint(name, kind), len(entities)), len(text)
        text += name
        mentions.append(MentionRecord(start, len(text), entity, "name"))
        return End(entity, start, len(text), start, len(text))

    for n in range(_CLAIMS_EACH):
        person, place = (f"Person {number}x{n // 2}", int(5000 ** chance.random())) if n else ("Mara Voss", 1)
        relation, start = chance.choice(list(_PHRASES)) if n else "livesIn", len(text)
        subject = write(person, "PER")
        text += f" {_PHRASES[relation]} "
        object_ = write(f"Place {place}", "LOC")
        text += f", as the records of that year show on page {number}."
        passage = start, len(text), passage_number(text[start:])
        confidence = round(chance.uniform(0.1, 1), 3)
        claim = ClaimRecord(
            "", subject, YAGO + relation, object_, UNQUALIFIED, *passage, confidence, "made-up"
        )
        claims.append(keyed(claim, list(entities)))
        text += " "
    return DocumentRecord(digest(number), "", Document(text), list(entities), mentions, distinct(claims))


def build(store, claims):
    chance = random.Random(0)
    with writing(store, create=True) as writer:
        writer.configure(0.5, resolver=writer.best_resolver())
        run = writer.add_run(Run("made-up", journal.now(), "kbpop", "made-up", "", ""))
        for number in range(claims // _CLAIMS_EACH):
            files.add(writer.db, store.path, store.path.parent, f"{number}.txt")
            file = files.at(writer.db, bytes(store.path.parent / f"{number}.txt"))
            writer.put(file.number, run, document(number, chance))
            if number % _DOCUMENTS_A_COMMIT == _DOCUMENTS_A_COMMIT - 1:
                writer.commit()


def measure(url):
    """Each call's CPU time, the server's and the client's together: the least of three."""
    times = {}

    def call(label, name, /, posted=False, **values):
        request = Request(f"{url}api/{name}?{urlencode(values)}")
        if posted:
            request = Request(f"{url}api/{name}", json.dumps(values).encode())
            request.add_header("Content-Type", "application/json")
        started = time.process_time()
        with urlopen(request) as response:
            answer = json.load(response)
        times[label] = min(times.get(label, 1e9), 1000 * (time.process_time() - started))
        return answer

    for _ in range(3):
        call("Counts", "overview")
        call("Facts", "claims")
        call("By relation", "claims", relation="diedIn", status="new,conflict,weak")
        call("By confidence", "claims", min=0.6, max=0.9)
        call("By document", "claims", document="77.txt")
        call("Search, a rare word", "claims", text="77x3")
        call("Search, a word in every claim", "claims", text="records")
        call("Search, that word among few conflicts", "claims", text="records", status="conflict", min=0.99)
        call("Entities by name", "entities", name="place")
        call("The most connected entity", "entity", iri=_HUB)
        call("Documents by name", "documents", text="no such name")
        call("A document", "document", id=digest(77))
        repeated = call("Search, a name in every document", "claims", text="mara voss")["claims"][0]["claim"]
        call("Evidence, for a fact in every document", "claim", id=repeated["id"])
        first = call("The review queue", "queue")[0]
        for label, claim in (("", first), (", for a fact in every document", repeated)):
            verdict = call(f"Reject{label}", "reject", posted=True, claim=claim["id"])
            call(f"Undo{label}", "undo", posted=True, verdict=verdict["number"])
    return times


def main(folder):
    columns = []
    for claims in SIZES:
        if not (kb := KnowledgeBase(folder / str(claims))).store.path.exists():
            build(kb.store, claims)
        with serving(kb) as url:
            columns.append(measure(url))
    print(f"{'CPU milliseconds, with so many claims':<44}", *(f"{size:>10,}" for size in SIZES))
    for label in columns[0]:
        print(f"{label:<44}", *(f"{column[label]:>10.0f}" for column in columns))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
