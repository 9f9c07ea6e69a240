"""The JSON behind the page. It is private to the page: programs have `/sparql` and the Python API."""

import dataclasses
import json
import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kbpop.api.arguments import as_end
from kbpop.api.passages import cut, in_context, parts, quotation
from kbpop.api.verdicts import standing, summary
from kbpop.plugin import KbpopError, Span
from kbpop.store import Snapshot, Store, browse, review, status
from kbpop.store.catalogue import ASSERTED, STATUSES, Status
from kbpop.store.claims import MOST_COUNTED, Filter, StoredClaim, get_claim, search
from kbpop.store.journal import Verdict
from kbpop.store.vocabulary import PREFIXES

PAGE = 25


class Given:
    """A request's parameters. An empty one is as good as none."""

    def __init__(self, values: Mapping[str, object]) -> None:
        self._values = values

    def __getitem__(self, name: str) -> str:
        return str(self._values.get(name) or "").encode(errors="replace").decode()

    def number(self, name: str, default: float = 0, most: float = 1e9) -> float:
        try:
            if 0 <= (value := float(self[name] or default)) <= most:
                return value
        except ValueError:
            pass
        raise KbpopError(f"`{name}` must be a number from 0 to {most:,.0f}.")

    def words(self, name: str) -> str:
        """What is being typed into a search box, so that its last word may be unfinished."""
        return re.sub(r"(?<=[^\W_]{3})\Z", "*", self[name])

    def offset(self, most: float = MOST_COUNTED) -> int:
        return int(self.number("offset", most=most))

    def filter(self) -> Filter:
        statuses = [status for status in STATUSES if status in self["status"].split(",")]
        return Filter(
            statuses if self["status"] else ASSERTED,
            relation=self["relation"],
            document=self["document"].strip(),
            text=self.words("text"),
            min_confidence=self.number("min", 0, 1),
            max_confidence=self.number("max", 1, 1),
        )


def claims(snapshot: Snapshot, given: Given) -> object:
    page = search(snapshot, given.filter(), given.offset(), PAGE)
    return {**page._asdict(), "claims": [_listed(claim) for claim in page.claims], "reach": MOST_COUNTED}


def claim(snapshot: Snapshot, given: Given) -> object:
    found = get_claim(snapshot, given["id"])
    explanation = browse.explain(snapshot, found, PAGE)
    return {
        "claim": found,
        "passage": in_context(snapshot, found),
        "nodes": [browse.describe(snapshot, end.iri) for end in (found.subject, found.object) if end.iri],
        "others": [_listed(other) for other in explanation.claims if other.id != found.id],
        "total": explanation.total,
        "against": explanation.against,
    }


def queue(snapshot: Snapshot, given: Given) -> object:
    return review.review_queue(snapshot, given.filter(), given.offset(), 6)


def verdicts(snapshot: Snapshot, given: Given) -> object:
    return {"latest": [_told(v) for v in standing(snapshot)[:8]], "pending": len(snapshot.pending)}


def documents(snapshot: Snapshot, given: Given) -> object:
    """One more than a page, which tells whether there is another."""

    def count(entry: browse.DocumentEntry, *statuses: Status) -> int:
        return search(snapshot, Filter(statuses, document=entry.id), limit=0).total

    return [
        {**entry._asdict(), "asserted": count(entry, *ASSERTED), "conflicts": count(entry, "conflict")}
        for entry in browse.list_documents(snapshot, given["text"].strip(), given.offset(1e9), PAGE + 1)
    ]


def document(snapshot: Snapshot, given: Given) -> object:
    """One part of it: that which holds `claim`, else the one numbered `part`."""
    stored = browse.get_document(snapshot, given["id"])
    groups = parts(stored.blocks or [Span(0, len(stored.text))])
    starts = [group[0].start for group in groups]
    holding = (bisect_right(starts, c.evidence.start) - 1 for c in stored.claims if c.id == given["claim"])
    number = next(holding, min(int(given.number("part")), len(groups) - 1))
    blocks = groups[number]
    first, last = blocks[0].start, blocks[-1].end
    mentions = [mention for mention in stored.mentions if first <= mention.start < last]
    shown = [claim for claim in stored.claims if first <= claim.evidence.start < last]
    marks = [(mention.start, mention.end, f"m{n}") for n, mention in enumerate(mentions)]
    marks += [(claim.evidence.start, claim.evidence.end, f"c{n}") for n, claim in enumerate(shown)]
    return {
        "entry": stored.entry,
        "part": number,
        "parts": len(groups),
        "blocks": cut(stored.text, blocks, marks),
        "pages": [bisect_right(stored.pages, block.start) for block in blocks],
        "mentions": [{"kind": mention.kind, "node": mention.node} for mention in mentions],
        "claims": shown,
    }


def entities(snapshot: Snapshot, given: Given) -> object:
    return browse.find_entities(snapshot, given["name"].strip(), 12)


def entity(snapshot: Snapshot, given: Given) -> object:
    return browse.get_entity(snapshot, given["iri"])


def accept(store: Store, given: Given, reviewer: str) -> Verdict:
    return review.judge(store, [given["claim"]], "accept", reviewer)[0]


def reject(store: Store, given: Given, reviewer: str) -> Verdict:
    return review.judge(store, [given["claim"]], "reject", reviewer)[0]


def relink(store: Store, given: Given, reviewer: str) -> Verdict:
    return review.relink(store, given["claim"], as_end(given["end"]), given["iri"] or None, reviewer)


def merge(store: Store, given: Given, reviewer: str) -> Verdict:
    return review.merge(store, given["iri"], given["into"], reviewer)


def undo(store: Store, given: Given, reviewer: str) -> Verdict:
    return review.undo(store, int(given.number("verdict")), reviewer)


def page_routes(store: Store, reviewer: str, read_only: bool) -> list[Route]:
    def overview(snapshot: Snapshot, given: Given) -> object:
        found = status.overview(snapshot)
        ontology = snapshot.knowledge.ontology
        return {
            **{name: getattr(found, name) for name in ("documents", "claims", "facts", "relations")},
            "store": store.path.name,
            "labels": {iri: relation.label for iri, relation in ontology.relations.items()},
            "prefixes": PREFIXES,
            "read_only": read_only,
            "page": PAGE,
        }

    def reading(view: Callable[[Snapshot, Given], object]) -> Route:
        def respond(request: Request) -> Response:  # in one worker thread, as Oxigraph demands
            with store.read() as snapshot:
                return _json(view(snapshot, Given(request.query_params)))

        return Route(f"/{view.__name__}", respond)

    def writing(action: Callable[[Store, Given, str], Verdict]) -> Route:
        async def respond(request: Request) -> Response:
            if read_only:
                raise HTTPException(403, "this server was started with --read-only.")
            given = Given(await _posted(request))
            return _json(_told(await run_in_threadpool(action, store, given, reviewer)))

        return Route(f"/{action.__name__}", respond, methods=["POST"])

    views = overview, claims, claim, queue, verdicts, documents, document, entities, entity
    return [*map(reading, views), *map(writing, (accept, reject, relink, merge, undo))]


async def _posted(request: Request) -> dict[str, object]:
    # No other site can make a browser send this type without first asking, so it backs up the guard.
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        raise HTTPException(415, "post application/json.")
    try:
        return dict(await request.json())
    except (ValueError, TypeError, RecursionError) as error:
        raise KbpopError("the request is not a JSON object.") from error


def _listed(claim: StoredClaim) -> object:
    return {**_plain(claim), "quotation": quotation(claim)}


def _told(verdict: Verdict) -> object:
    return {"id": verdict.id, "decision": verdict.decision, "summary": summary(verdict)}


def _json(value: object) -> Response:
    return Response(json.dumps(_plain(value), separators=(",", ":")), media_type="application/json")


def _plain(value: Any) -> Any:
    if isinstance(value, StoredClaim):  # its evidence, which may be long, travels as pieces
        value = dataclasses.replace(value, evidence=dataclasses.replace(value.evidence, text=""))
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else value
