"""`/sparql`: the query operation of the SPARQL 1.1 protocol."""

import io
import os
import re
import tempfile
from collections.abc import Iterator
from typing import BinaryIO, cast
from urllib.parse import parse_qsl

import anyio
from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response, StreamingResponse

from kbpop.api.knowledge_base import KnowledgeBase
from kbpop.api.records import CSV, JSON, TSV, TURTLE, XML, BadQuery, as_spreadsheet

Parameters = ImmutableMultiDict[str, str]

_AT_ONCE = 4
"""Each query has a process of its own. Further ones wait their turn."""
_OFFERED = (JSON, TURTLE, XML, CSV, TSV)
_RDFLIB_DEFAULT = "urn:x-rdflib:default"
"""What rdflib sends when it means the default graph."""
_QUALITY = re.compile(r";\s*q\s*=\s*([01](?:\.\d*)?)")
_DESCRIPTION = """@prefix sd: <http://www.w3.org/ns/sparql-service-description#> .
@prefix format: <http://www.w3.org/ns/formats/> .

[] a sd:Service ;
    sd:endpoint <sparql> ;
    sd:supportedLanguage sd:SPARQL11Query ;
    sd:feature sd:UnionDefaultGraph ;
    sd:resultFormat format:SPARQL_Results_JSON, format:SPARQL_Results_XML, format:SPARQL_Results_CSV,
        format:SPARQL_Results_TSV, format:Turtle, format:N-Triples, format:RDF_XML, format:JSON-LD .
"""


class Endpoint:
    def __init__(self, kb: KnowledgeBase, seconds: float) -> None:
        self._kb = kb
        self._seconds = seconds
        self._turns = anyio.CapacityLimiter(_AT_ONCE)

    async def download(self, request: Request) -> Response:
        """The same for the page's downloads, which people open in spreadsheets."""
        return await self.respond(request, for_spreadsheet=True)

    async def respond(self, request: Request, for_spreadsheet: bool = False) -> Response:
        parameters, accept = await _parameters(request), preferences(request.headers.get("accept", ""))
        if "update" in parameters:
            raise HTTPException(
                403, "this endpoint only reads. `load`, `ingest` and `review` change a store."
            )
        if not parameters and request.method != "POST":
            if "text/html" in accept:
                return RedirectResponse("./#/sparql")
            return Response(_DESCRIPTION, media_type=TURTLE)
        if len(parameters.getlist("query")) != 1:
            raise BadQuery("give exactly one `query` parameter.")
        return await anyio.to_thread.run_sync(
            self._answer, parameters, accept, for_spreadsheet, limiter=self._turns
        )

    def _answer(self, parameters: Parameters, accept: list[str], for_spreadsheet: bool) -> Response:
        """The answer is whole before any of it is sent, so a failure is never taken for a short result."""
        with (
            self._kb.browse() as browser,
            browser.answer(
                parameters["query"],
                accept,
                seconds=self._seconds,
                default_graphs=[
                    iri for iri in parameters.getlist("default-graph-uri") if iri != _RDFLIB_DEFAULT
                ],
                named_graphs=parameters.getlist("named-graph-uri"),
            ) as answer,
        ):
            body = cast(BinaryIO, tempfile.TemporaryFile())  # noqa: SIM115 (closed once it has been sent)
            answer.copy(body, for_spreadsheet)
        headers = {"Content-Length": str(body.seek(0, os.SEEK_END)), "Vary": "Accept"}
        return StreamingResponse(_chunks(body), headers=headers, media_type=answer.media_type)


async def spreadsheet(request: Request) -> Response:
    """The results that the page shows, as CSV. Asking the store again could give other rows."""
    await anyio.to_thread.run_sync(as_spreadsheet, await request.body(), out := io.BytesIO())
    return Response(out.getvalue(), media_type=CSV)


def preferences(accept: str) -> list[str]:
    """The media types that an Accept header allows, the most wanted first."""
    ranges = {}
    for item in accept.lower().split(","):
        quality = _QUALITY.search(item)
        ranges[item.partition(";")[0].strip()] = float(quality[1]) if quality else 1.0
    qualities = {kind: quality for kind, quality in ranges.items() if "*" not in kind}
    for kind in _OFFERED:
        qualities.setdefault(kind, ranges.get(f"{kind.partition('/')[0]}/*", ranges.get("*/*", 0)))
    return sorted((kind for kind in qualities if kind and qualities[kind]), key=lambda kind: -qualities[kind])


async def _parameters(request: Request) -> Parameters:
    try:
        given = parse_qsl(request.scope["query_string"].decode(), errors="strict")
        if request.method == "POST":
            body = (await request.body()).decode("utf-8-sig")
            match request.headers.get("content-type", "").partition(";")[0].strip().lower():
                case "application/x-www-form-urlencoded":
                    given += parse_qsl(body, errors="strict")
                case "application/sparql-query":
                    given.append(("query", body))
                case "application/sparql-update":
                    given.append(("update", body))
                case _:
                    raise HTTPException(415, "post a URL-encoded form, or application/sparql-query.")
    except UnicodeDecodeError as error:
        raise BadQuery("a query must be UTF-8.") from error
    return ImmutableMultiDict(given)


def _chunks(body: BinaryIO) -> Iterator[bytes]:
    with body:
        body.seek(0)
        while chunk := body.read(1 << 20):
            yield chunk
