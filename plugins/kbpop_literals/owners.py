"""Following dependencies from a quantity to the entity that it measures."""

from collections.abc import Collection
from dataclasses import dataclass

from kbpop.plugin import LITERAL_TYPES, Analysis, Mention, Tokens

from .forms import words

BE = words("is are was were be been being 's")
_HAVE = words(
    "has have had having contains comprises numbers boasts reported reports posted recorded generated "
    "generates reaches reached covers covering covered occupies occupying spans stands stood standing "
    "measures measuring measured runs"
)
_LIE = words("lies located situated")
_RELATIVES = words("which who that whose")


@dataclass(frozen=True)
class Owners:
    """Each method gives None where the sentence names no owner, or not plainly."""

    analysis: Analysis

    @property
    def tokens(self) -> Tokens:
        return self.analysis.tokens

    def word(self, token: int) -> str:
        return self.tokens.words[token].lower()

    def below(self, token: int, *deps: str) -> list[int]:
        return [child for child in self.tokens.children[token] if self.tokens.deps[child] in deps]

    def of_attribute(self, noun: int, quantity: Collection[int]) -> Mention | None:
        """Whose height, population or budget a noun is."""
        for owner in self.below(noun, "poss"):
            return self.named(owner)
        for link in self.below(noun, "prep"):
            for other in self.below(link, "pobj") if self.word(link) in ("of", "for", "in") else ():
                mention = self._mention(other)
                if other in quantity or (mention and mention.type in LITERAL_TYPES):
                    continue
                if self.word(link) == "of" or self.tokens.deps[noun].startswith("nsubj"):
                    return self.named(other)
        return self.of_phrase(noun)

    def of_phrase(self, token: int) -> Mention | None:
        """What has, or is, the thing that a token heads."""
        dep, head = self.tokens.deps[token], self.tokens.heads[token]
        if dep == "conj":
            return self.of_phrase(head)
        if dep in ("amod", "compound", "nmod", "nummod", "appos"):
            return self.named(head)
        if dep in ("dobj", "attr", "acomp", "advmod", "npadvmod", "oprd"):
            return self.subject(head) if self.word(head) in BE | _HAVE else None
        if dep == "pobj" and self.word(head) in ("with", "of", "at", "on", "to"):
            return self._modified(head)
        return None

    def subject(self, verb: int) -> Mention | None:
        for subject in reversed(self.below(verb, "nsubj", "nsubjpass")):  # "the film Heat" may parse as two
            alone = all(self.word(other) == "subsidiaries" for other in self.below(subject, "conj"))
            return self.named(subject) if alone else None
        dep, head = self.tokens.deps[verb], self.tokens.heads[verb]
        if dep == "acl":
            return self._described(head)
        return self.subject(head) if dep in ("conj", "advcl") else None

    def named(self, noun: int) -> Mention | None:
        """The mention that a noun is, or that it describes."""
        dep, head = self.tokens.deps[noun], self.tokens.heads[noun]
        if self.word(noun) in _RELATIVES:
            clause = next((t for t in self.tokens.ancestors(noun) if self.tokens.deps[t] == "relcl"), None)
            if clause is None:
                return None
            antecedent = self.tokens.heads[clause]
            return self._described(antecedent) if self._mention(antecedent) else self.named(antecedent)
        for token in (noun, *self.below(noun, "appos"), *([head] if dep == "appos" else [])):
            if (mention := self._mention(token)) and mention.type not in LITERAL_TYPES:
                return mention
        if self.word(noun) in ("city", "town", "village", "island", "state", "municipality"):
            for link in self.below(noun, "prep"):
                for name in self.below(link, "pobj") if self.word(link) == "of" else ():
                    return self._mention(name)
        return self.subject(head) if dep == "attr" and self.word(head) in BE else None

    def reporter(self, noun: int) -> Mention | None:
        """The firm in "Norvik said that revenue rose"."""
        clause = self.tokens.heads[noun]
        verb = self.tokens.heads[clause]
        said = self.tokens.deps[clause] == "ccomp" and self.word(verb) in ("said", "reported", "announced")
        firm = self.subject(verb) if said else None
        return firm if firm and firm.type == "ORG" else None

    def topic(self, token: int) -> Mention | None:
        """The subject of the sentence before a token's."""
        first = self.tokens.bounds[self.tokens.sentence_at(self.tokens.starts[token])]
        return self.subject(self.tokens.ancestors(first - 1)[-1]) if first else None

    def _modified(self, preposition: int) -> Mention | None:
        head, word = self.tokens.heads[preposition], self.word(preposition)
        if not self.tokens.tags[head].startswith("VB"):
            return self._described(head) if word in ("with", "of") else None
        if word == "with":
            return self.subject(head) if self.word(head) in BE | _LIE or preposition < head else None
        plain = {"at": "is was stands stood", "on": "made shot produced filmed", "to": "runs rises"}
        return self.subject(head) if self.word(head) in plain.get(word, "").split() else None

    def _described(self, noun: int) -> Mention | None:
        """In "a town in Ohio with 900 residents", the town is meant, wherever the parser hangs the phrase."""
        for token in self.tokens.ancestors(noun):
            if self.tokens.deps[token] in ("attr", "appos") and not self._mention(token):
                return self.named(token)
            if self.tokens.deps[token] not in ("pobj", "prep", "appos", "acl", "conj"):
                break
        return self.named(noun)

    def _mention(self, token: int) -> Mention | None:
        start, end = self.tokens.starts[token], self.tokens.ends[token]
        sentence = self.analysis.by_sentence[self.tokens.sentence_at(start)]
        return next((m for m in sentence if m.start < end and start < m.end), None)
