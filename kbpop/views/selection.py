"""Which facts an export is about."""

from collections.abc import Iterator
from typing import NamedTuple

from kbpop.inference.times import may_hold, period_of
from kbpop.store import facts
from kbpop.store.catalogue import Catalogue
from kbpop.store.claims import StoredClaim
from kbpop.store.facts import Fact
from kbpop.store.periods import Period
from kbpop.store.search import names_relation


class Selection(NamedTuple):
    as_of: str = ""
    """An XSD date, month or year. Facts that are known to lie outside it are left out."""
    relation: str = ""
    """A relation's name or IRI."""

    def facts(self, db: Catalogue) -> Iterator[Fact]:
        """The asserted ones."""
        return filter(self.takes, facts.asserted(db))

    def takes(self, fact: Fact) -> bool:
        return self._names(fact.predicate) and self._spans(*fact.periods)

    def periods(self, fact: Fact) -> list[Period]:
        return [period for period in fact.periods if self._spans(period)]

    def has(self, db: Catalogue, claim: StoredClaim) -> bool:
        """A claim without dates of its own goes with its fact."""
        return self._names(claim.predicate) and (
            not self.as_of
            or (
                self._spans(period_of(claim.qualifiers))
                and self._spans(*facts.of_claim(db, *claim.id.split("-")).periods)
            )
        )

    def _names(self, relation: str) -> bool:
        return not self.relation or names_relation(self.relation, relation)

    def _spans(self, *periods: Period) -> bool:
        return not self.as_of or may_hold(periods, self.as_of)


EVERYTHING = Selection()
