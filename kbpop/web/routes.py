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

from kbpop.api.browser import Browser
from kbpop.api.knowledge_base import KnowledgeBase
from kbpop.api.passages import cut, parts, quotation
from kbpop.api.records import (
    ASSERTED,
    MOST_COUNTED,
    PREFIXES,
    STATUSES,
    DocumentEntry,
    Filter,
    Status,
    StoredClaim,
    Verdict,
)
from kbpop.api.review import summary
from kbpop.plugin import KbpopError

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


def claims(browser: Browser, given: Given) -> object:
    page = browser.search(given.filter(), given.offset(), PAGE)
    return {**page._asdict(), "claims": [_listed(claim) for claim in page.claims], "reach": MOST_COUNTED}


def claim(browser: Browser, given: Given) -> object:
    found = browser.claim(given["id"])
    explanation = browser.explain(found, PAGE)
    return {
        "claim": found,
        "passage": browser.in_context(found),
        "nodes": [browser.describe(end.iri) for end in (found.subject, found.object) if end.iri],
        "others": [_listed(other) for other in explanation.claims if other.id != found.id],
        "total": explanation.total,
        "against": explanation.against,
    }


def queue(browser: Browser, given: Given) -> object:
    return browser.queue(given.filter(), given.offset(), 6)


def verdicts(browser: Browser, given: Given) -> object:
    return {
        "latest": [_told(v) for v in browser.verdicts()[:8]],
        "pending": browser.status().pending_verdicts,
    }


def documents(browser: Browser, given: Given) -> object:
    """One more than a page, which tells whether there is another."""

    def count(entry: DocumentEntry, *statuses: Status) -> int:
        return browser.search(Filter(statuses, document=entry.id), limit=0).total

    return [
        {**entry._asdict(), "asserted": count(entry, *ASSERTED), "conflicts": count(entry, "conflict")}
        for entry in browser.documents(given["text"].strip(), given.offset(1e9), PAGE + 1)
    ]


def document(browser: Browser, given: Given) -> object:
    """One part of it: that which holds `claim`, else the one numbered `part`."""
    stored = browser.document(given["id"])
    groups = parts(stored.content.prose)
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
        "blocks": cut(stored.content.text, blocks, marks),
        "pages": [bisect_right(stored.content.pages, block.start) for block in blocks],
        "mentions": [{"kind": mention.kind, "node": mention.node} for mention in mentions],
        "claims": shown,
    }


def entities(browser: Browser, given: Given) -> object:
    return browser.entities(given["name"].strip(), 12)


def entity(browser: Browser, given: Given) -> object:
    return browser.entity(given["iri"])


def accept(kb: KnowledgeBase, given: Given) -> Verdict:
    return kb.accept(given["claim"])[0]


def reject(kb: KnowledgeBase, given: Given) -> Verdict:
    return kb.reject(given["claim"])[0]


def relink(kb: KnowledgeBase, given: Given) -> Verdict:
    return kb.relink(given["claim"], given["end"], given["iri"] or None)


def merge(kb: KnowledgeBase, given: Given) -> Verdict:
    return kb.merge(given["iri"], given["into"])


def undo(kb: KnowledgeBase, given: Given) -> Verdict:
    return kb.undo(int(given.number("verdict")))


def page_routes(kb: KnowledgeBase, read_only: bool) -> list[Route]:
    def overview(browser: Browser, given: Given) -> object:
        found = browser.status()
        return {
            **{name: getattr(found, name) for name in ("documents", "claims", "facts", "relations")},
            "store": kb.store.path.name,
            "labels": {iri: relation.label for iri, relation in browser.ontology.relations.items()},
            "prefixes": PREFIXES,
            "read_only": read_only,
            "page": PAGE,
        }

    def reading(view: Callable[[Browser, Given], object]) -> Route:
        def respond(request: Request) -> Response:  # in one worker thread, as Oxigraph demands
            with kb.browse() as browser:
                return _json(view(browser, Given(request.query_params)))

        return Route(f"/{view.__name__}", respond)

    def writing(action: Callable[[KnowledgeBase, Given], Verdict]) -> Route:
        async def respond(request: Request) -> Response:
            if read_only:
                raise HTTPException(403, "this server was started with --read-only.")
            given = Given(await _posted(request))
            return _json(_told(await run_in_threadpool(action, kb, given)))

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
