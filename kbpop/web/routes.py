"""The JSON behind the page. It is private to the page: programs have `/sparql` and the Python API."""

import dataclasses
import json
import threading
from collections.abc import Callable
from copy import copy
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kbpop.api.browser import Browser
from kbpop.api.knowledge_base import KnowledgeBase
from kbpop.api.queue import seen
from kbpop.api.records import PREFIXES, Period, StoredClaim, Verdict, period_of
from kbpop.plugin import LITERAL_TYPES, KbpopError, sentence_for

from .actions import ACTIONS
from .given import Given
from .questions import PAGE, QUESTIONS


def page_routes(kb: KnowledgeBase, read_only: bool) -> list[Route]:
    one_at_a_time = threading.Lock()

    def overview(browser: Browser, given: Given) -> object:
        found = browser.status()
        vocabulary = {
            iri: {"label": r.label, "sentence": sentence_for(r), "literal": bool(r.range & LITERAL_TYPES)}
            for iri, r in browser.ontology.relations.items()
        }
        return {
            **{
                name: getattr(found, name)
                for name in ("documents", "claims", "facts", "relations", "threshold")
            },
            "version": _version(browser),
            "store": kb.store.path.name,
            "vocabulary": vocabulary,
            "prefixes": PREFIXES,
            "read_only": read_only,
            "reviewer": kb.reviewer,
            "page": PAGE,
        }

    def version(browser: Browser, given: Given) -> object:
        return _version(browser)

    def reading(question: Callable[[Browser, Given], object]) -> Route:
        def respond(request: Request) -> Response:  # in one worker thread, as Oxigraph demands
            with kb.browse() as browser:
                return _json(question(browser, Given(request.query_params)))

        return Route(f"/{question.__name__}", respond)

    def writing(action: Callable[[KnowledgeBase, Given], Verdict]) -> Route:
        def act(given: Given) -> object:
            signed = copy(kb)
            signed.reviewer = given["reviewer"].strip() or kb.reviewer
            with one_at_a_time:
                if given["seen"]:
                    with kb.browse() as browser:
                        browser.check_unchanged(given["claim"], given["seen"])
                verdict = action(signed, given)
            with kb.browse() as browser:
                pending = browser.status().pending_verdicts
                return {**browser.told(verdict.id, in_words=True)._asdict(), "pending": pending}

        async def respond(request: Request) -> Response:
            if read_only:
                raise HTTPException(403, "this server was started with --read-only.")
            return _json(await run_in_threadpool(act, Given(await _posted(request))))

        return Route(f"/{action.__name__}", respond, methods=["POST"])

    return [*map(reading, (overview, version, *QUESTIONS)), *map(writing, ACTIONS)]


def _version(browser: Browser) -> str:
    """It changes with every commit and every verdict."""
    found = browser.status()
    return f"{found.version}.{found.pending_verdicts}"


async def _posted(request: Request) -> dict[str, object]:
    # No other site can make a browser send this type without first asking, so it backs up the guard.
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        raise HTTPException(415, "post application/json.")
    try:
        return dict(await request.json())
    except (ValueError, TypeError, RecursionError) as error:
        raise KbpopError("the request is not a JSON object.") from error


def _json(value: object) -> Response:
    return Response(json.dumps(_plain(value), separators=(",", ":")), media_type="application/json")


def _plain(value: Any) -> Any:
    more: dict[str, object] = {}
    if isinstance(value, Period):
        return str(value)
    if isinstance(value, StoredClaim):  # its evidence, which may be long, travels as pieces
        more = {
            "evidence": dataclasses.replace(value.evidence, text=""),
            "periods": [period for period in [period_of(value.qualifiers)] if str(period)],
            "seen": seen(value),
        }
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)} | more
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value
