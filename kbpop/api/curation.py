"""The methods of a `KnowledgeBase` by which people judge and correct what it holds."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from kbpop.ingestion.opening import reading
from kbpop.plugin import Span
from kbpop.progress import Progress
from kbpop.store import Store

from . import conflicts, corrections, review
from .arguments import Names, as_end, as_strings
from .browser import Browser
from .corrections import Wording
from .history import HistoryEntry
from .lookup import entity_iri
from .queue import Precision
from .records import Filter, StoredClaim, SuggestedMerge, Verdict
from .results import Claims

ClaimLike = StoredClaim | str


class Curation:
    store: Store
    reviewer: str
    progress: Progress

    @contextmanager
    def browse(self) -> Iterator[Browser]:
        """`with kb.browse() as browser:` answers many questions about one state of the store."""
        with reading(self.store, self.progress) as snapshot:
            yield Browser(snapshot)

    def queue(
        self, limit: int = 20, *, relation: str = "", document: str = "", sample: bool = False
    ) -> Claims[StoredClaim]:
        """The claims that most want a verdict: changed ones, conflicts, then the most doubtful.

        With `sample`, they are drawn at random. Judge them with `sampled=True`, and `precision` counts them.
        """
        with self.browse() as browser:
            wanted = browser.checked(Filter(relation=relation, document=document))
            return Claims(StoredClaim, browser.queue(wanted, limit=limit, sampled=sample))

    def precision(self) -> list[Precision]:
        """At each threshold, how many of the sampled claims were right, and an interval for the others."""
        with self.browse() as browser:
            return browser.precision()

    def suggestions(self, limit: int = 20) -> list[SuggestedMerge]:
        """Pairs of entities that the resolver thinks may be one. `merge` or `split` settles each."""
        with self.browse() as browser:
            return browser.suggestions(limit)

    def conflict(self, claim: ClaimLike) -> conflicts.Conflict | None:
        """Every side of a claim's conflict, with its evidence."""
        with self.browse() as browser:
            return browser.conflict(browser.claim(_id(claim)))

    def verdicts(self) -> list[Verdict]:
        """Those in force, the latest first."""
        with self.browse() as browser:
            return browser.verdicts()

    def history(self, text: str = "", *, limit: int | None = None) -> list[HistoryEntry]:
        """All that reviewers have chosen, in words, the latest first. `text` searches it."""
        with self.browse() as browser:
            return list(islice(browser.history(text), limit))

    def accept(self, *claims: ClaimLike, note: str = "", sampled: bool = False) -> list[Verdict]:
        return review.judge(self.store, list(map(_id, claims)), "accept", self.reviewer, note, sampled)

    def reject(self, *claims: ClaimLike, note: str = "", sampled: bool = False) -> list[Verdict]:
        return review.judge(self.store, list(map(_id, claims)), "reject", self.reviewer, note, sampled)

    def reject_fact(self, claim: ClaimLike, *, note: str = "") -> Verdict:
        """Reject every claim of this one's fact, in the documents that come later too."""
        return review.reject_fact(self.store, _id(claim), self.reviewer, note)

    def correct(
        self,
        claim: ClaimLike,
        *,
        subject: str = "",
        relation: str = "",
        object: str = "",
        value: str | float = "",
        swap: bool = False,
        note: str = "",
        force: bool = False,
        sampled: bool = False,
        **qualifiers: str | int | bool,
    ) -> Verdict:
        """Put the right claim in place of a wrong one. What is left out stays as it is.

        `subject` and `object` are words of the document, and `value` is the date or number that the object
        means. The qualifiers are `start`, `end`, `at`, `ended` and `role`; an empty one is taken away.
        """
        wording = Wording(subject, relation, object, str(value), qualifiers, swap)
        return corrections.correct(self.store, _id(claim), wording, self.reviewer, note, force, sampled)

    def add(
        self,
        document: str,
        subject: str,
        relation: str,
        object: str,
        *,
        passage: str | tuple[int, int] = "",
        value: str | float = "",
        note: str = "",
        force: bool = False,
        **qualifiers: str | int | bool,
    ) -> Verdict:
        """Add a claim that was missed in a document, which is given by its id or its file's name.

        `passage` is some words of its evidence, or their offsets. By default it is the first sentence that
        has both names. The rest is as in `correct`.
        """
        wording = Wording(subject, relation, object, str(value), qualifiers)
        where = passage if isinstance(passage, str) else Span(*passage)
        return corrections.add(self.store, document, where, wording, self.reviewer, note, force)

    def settle(
        self, claim: ClaimLike, outcome: str, rival: str = "", *, date: str | int = "", note: str = ""
    ) -> Verdict:
        """Settle a claim's conflict: "this" is right, "that" rival is, or they are about "namesakes".

        Or both held, this one "earlier" or "later", with a change at `date`. Of several rivals, name one.
        """
        return conflicts.settle(self.store, _id(claim), outcome, rival, str(date), self.reviewer, note)

    def overrule(self, subject: str, relation: str, object: str, *, note: str = "") -> Verdict:
        """Say that a triple of the KB is wrong. It stays there, marked, and stands against no claim."""
        return conflicts.overrule(self.store, self._iri(subject), relation, object, self.reviewer, note)

    def relink(self, claim: ClaimLike, end: str, entity: str | None, *, note: str = "") -> Verdict:
        """Say who a claim's "subject" or "object" is, throughout its document. None makes it a new entity."""
        target = entity and self._iri(entity)
        return review.relink(self.store, _id(claim), as_end(end), target, self.reviewer, note)

    def merge(self, entity: str, into: str, *, note: str = "", force: bool = False) -> Verdict:
        """Make two entities one. Each is an IRI, or a name that only one has.

        Types that exclude each other, as a person and a place do, need `force`.
        """
        return review.merge(self.store, self._iri(entity), self._iri(into), self.reviewer, note, force)

    def split(self, entity: str, other: str, *, note: str = "") -> Verdict:
        """Keep two entities apart, whatever the resolver finds later."""
        return review.split(self.store, self._iri(entity), self._iri(other), self.reviewer, note)

    def separate(self, entity: str, documents: Names, *, note: str = "") -> Verdict:
        """Split an entity: in these documents, given by id or by file, its name means a namesake."""
        return review.separate(self.store, self._iri(entity), as_strings(documents), self.reviewer, note)

    def undo(self, verdict: Verdict | int | None = None) -> Verdict:
        """Take back a verdict, by default the reviewer's latest. Returns the one taken back."""
        return review.undo(self.store, verdict.id if isinstance(verdict, Verdict) else verdict, self.reviewer)

    def _iri(self, name: str) -> str:
        with reading(self.store, self.progress) as snapshot:
            return entity_iri(snapshot, name)


def _id(claim: ClaimLike) -> str:
    return claim if isinstance(claim, str) else claim.id
