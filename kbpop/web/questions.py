"""What the page can ask. Each function is a GET of `/api/` and its name."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import islice

from kbpop.api.browser import Browser
from kbpop.api.passages import around_name, cut, parts, quotation
from kbpop.api.records import ASSERTED, MOST_COUNTED, DocumentEntry, Filter, Status, StoredClaim
from kbpop.plugin import Block, KbpopError, Span

from .given import Given

PAGE = 25
_FEW = 5
"""Of a relation's facts, or a side's passages, before more are asked for."""


def claims(browser: Browser, given: Given) -> object:
    """A page past the end, as after a `forget`, gives the last one."""
    wanted, offset = browser.checked(given.filter()), given.offset()
    page = browser.search(wanted, offset, PAGE)
    if page.total and not page.claims:
        page = browser.search(wanted, offset := (page.total - 1) // PAGE * PAGE, PAGE)
    return {**page._asdict(), "claims": _listed(page.claims), "offset": offset, "reach": MOST_COUNTED}


def claim(browser: Browser, given: Given) -> object:
    found = browser.claim(given["id"])
    explanation, conflict = browser.explain(found, PAGE), browser.conflict(found)
    sides = [
        {**side._asdict(), "claims": _listed(side.claims[:_FEW]), "total": len(side.claims)}
        for side in (conflict.sides if conflict else ())
    ]
    return {
        "claim": found,
        "passage": browser.in_context(found),
        "nodes": [browser.describe(end.iri) for end in (found.subject, found.object) if end.iri],
        "others": _listed(other for other in explanation.claims if other.id != found.id),
        "total": explanation.total,
        "overruled": explanation.fact.overruled,
        "conflict": conflict and {**conflict._asdict(), "sides": sides},
        "verdict": found.verdict and browser.told(found.verdict, in_words=True),
        "awaiting": browser.is_awaiting(found),
    }


def queue(browser: Browser, given: Given) -> object:
    """Enough to leave some when those that were skipped are taken out."""
    limit = int(given.number("skipped", most=MOST_COUNTED)) + _FEW + 1
    return browser.queue(browser.checked(given.filter()), 0, limit, given.flag("sample"))


def precision(browser: Browser, given: Given) -> object:
    return browser.precision()


def suggestions(browser: Browser, given: Given) -> object:
    return [
        {
            **found._asdict(),
            "one_claims": _listed(found.one_claims),
            "other_claims": _listed(found.other_claims),
        }
        for found in browser.suggestions(PAGE)
    ]


def history(browser: Browser, given: Given) -> object:
    """One more than a page, which tells whether there is another."""
    first = given.offset(1e9)
    size = int(given.number("size", PAGE, PAGE))
    return list(islice(browser.history(given["text"], in_words=True), first, first + size + 1))


def documents(browser: Browser, given: Given) -> object:
    """One more than a page, too."""

    def count(entry: DocumentEntry, *statuses: Status) -> int:
        return browser.search(Filter(statuses, document=entry.id), limit=0).total

    return [
        {**entry._asdict(), "asserted": count(entry, *ASSERTED), "conflicts": count(entry, "conflict")}
        for entry in browser.documents(given["text"].strip(), given.offset(1e9), PAGE + 1)
    ]


def document(browser: Browser, given: Given) -> object:
    """One part of it: that which holds `claim`, else the one numbered `part`."""
    stored = browser.document(given["id"])
    groups = parts(stored)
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
        "blocks": [
            {
                "start": block.start,
                "kind": block.kind if isinstance(block, Block) else "",
                "page": bisect_right(stored.content.pages, block.start),
                "pieces": pieces,
            }
            for block, pieces in zip(blocks, cut(stored.content.text, blocks, marks), strict=True)
        ],
        "mentions": [{"kind": mention.kind, "node": mention.node} for mention in mentions],
        "claims": shown,
    }


def passage(browser: Browser, given: Given) -> object:
    """The sentences around a selection, with the names that stand in them."""
    stored = browser.document(given["document"])
    selected = Span(int(given.number("from")), int(given.number("to")))
    if not selected.start < selected.end <= len(stored.content.text):
        raise KbpopError("the document has changed. Select the words again.")
    span = browser.sentences(stored, selected)
    names = [
        {"text": stored.content[at], "selected": at.overlaps(selected), "node": mention.node}
        for mention in stored.mentions
        if (at := Span(mention.start, mention.end)).overlaps(span)
    ]
    return {"text": stored.content[span], "names": names}


def entities(browser: Browser, given: Given) -> object:
    return browser.entities(given["name"].strip(), 12)


def entity(browser: Browser, given: Given) -> object:
    node = browser.entity(given["iri"], limit=0).node
    return {"node": node, "groups": browser.neighbours(node.iri or "").groups(_FEW)}


def group(browser: Browser, given: Given) -> object:
    iri = browser.entity(given["iri"], limit=0).node.iri or ""
    neighbours, offset = browser.neighbours(iri), given.offset(1e9)
    return neighbours.group(
        given["relation"], "object" if given["place"] == "object" else "subject", offset, PAGE
    )


def timeline(browser: Browser, given: Given) -> object:
    return browser.timeline(given["iri"])


def mentioning(browser: Browser, given: Given) -> object:
    found, total = browser.mentioning(given["iri"], given.offset(1e9), 2 * _FEW)
    rows = [{**one.entry._asdict(), "passage": around_name(one.text, one.name)} for one in found]
    return {"documents": rows, "total": total}


def hints(browser: Browser, given: Given) -> object:
    return browser.hints(given["query"])


QUESTIONS = (
    *(claims, claim, queue, precision, suggestions, history, documents, document, passage),
    *(entities, entity, group, timeline, mentioning, hints),
)


def _listed(found: Iterable[StoredClaim]) -> list[object]:
    return [{"claim": claim, "quotation": quotation(claim)} for claim in found]
