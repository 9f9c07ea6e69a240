"""The verdicts that the page can give. Each function is a POST to `/api/` and its name."""

from typing import Any

from kbpop.api.knowledge_base import KnowledgeBase
from kbpop.api.records import Verdict
from kbpop.plugin import KbpopError

from .given import Given


def accept(kb: KnowledgeBase, given: Given) -> Verdict:
    return kb.accept(given["claim"], sampled=given.flag("sample"))[0]


def reject(kb: KnowledgeBase, given: Given) -> Verdict:
    return kb.reject(given["claim"], sampled=given.flag("sample"))[0]


def reject_fact(kb: KnowledgeBase, given: Given) -> Verdict:
    return kb.reject_fact(given["claim"])


def correct(kb: KnowledgeBase, given: Given) -> Verdict:
    return kb.correct(
        given["claim"], swap=given.flag("swap"), sampled=given.flag("sample"), **_wording(given)
    )


def add(kb: KnowledgeBase, given: Given) -> Verdict:
    passage = int(given.number("from")), int(given.number("to"))
    return kb.add(given["document"], passage=passage, **_wording(given))


def settle(kb: KnowledgeBase, given: Given) -> Verdict:
    return kb.settle(given["claim"], given["outcome"], given["rival"], date=given["date"])


def overrule(kb: KnowledgeBase, given: Given) -> Verdict:
    return kb.overrule(given["subject"], given["relation"], given["object"], note=given["note"])


def relink(kb: KnowledgeBase, given: Given) -> Verdict:
    return kb.relink(given["claim"], given["end"], given["iri"] or None)


def merge(kb: KnowledgeBase, given: Given) -> Verdict:
    return kb.merge(given["iri"], given["into"], force=given.flag("force"))


def split(kb: KnowledgeBase, given: Given) -> Verdict:
    return kb.split(given["iri"], given["other"])


def separate(kb: KnowledgeBase, given: Given) -> Verdict:
    return kb.separate(given["iri"], given["documents"].split())


def undo(kb: KnowledgeBase, given: Given) -> Verdict:
    """The time tells a verdict from that of another store, which was served at this address before."""
    number = int(given.number("verdict"))
    if any(verdict.id == number and given["time"] not in ("", verdict.time) for verdict in kb.verdicts()):
        raise KbpopError("that verdict was given in another store.")
    return kb.undo(number)


ACTIONS = accept, reject, reject_fact, correct, add, settle, overrule, relink, merge, split, separate, undo


def _wording(given: Given) -> dict[str, Any]:
    texts = "subject", "relation", "object", "value", "start", "end", "at", "role", "note"
    return {name: given[name] for name in texts} | {name: given.flag(name) for name in ("ended", "force")}
