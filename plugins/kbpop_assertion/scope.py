"""Which cues have scope over the dependency path that joins two mentions."""

from functools import cached_property
from itertools import pairwise

from kbpop.plugin import Mention

from . import cues
from .sentence import AUXILIARIES, SUBJECTS, Sentence
from .word_order import is_doubted_in_passing

_COMPLEMENTS = ("xcomp", "ccomp", "pcomp", "csubj", "csubjpass")
_MODIFIERS = ("poss", "amod", "compound")


class Statement:
    """What a sentence says of two mentions, or of one whose partner is in another sentence."""

    def __init__(self, sentence: Sentence, one: Mention, other: Mention | None) -> None:
        self.sentence, self.tokens = sentence, sentence.tokens
        self.mentions = (one, other) if other else (one,)
        lines = [self.tokens.ancestors(sentence.head(mention)) for mention in self.mentions]
        self.first, self.last = min(line[0] for line in lines), max(line[0] for line in lines)
        if other:
            self.top = next(token for token in lines[0] if token in lines[1])
        else:
            self.top = next(filter(sentence.is_clause, lines[0]), lines[0][-1])
        self.arms = [line[: line.index(self.top) + 1] for line in lines]
        self.path = [token for arm in self.arms for token in arm]

    @cached_property
    def is_doubted(self) -> bool:
        return self._by_syntax() or is_doubted_in_passing(
            self.sentence, self.first, self.last, self.sentence.is_clause(self.top)
        )

    def _by_syntax(self) -> bool:
        sentence, top = self.sentence, self.top
        if len(self.arms) == 1 and (
            self.tokens.deps[self.arms[0][-2:][0]] in SUBJECTS or self.tokens.deps[self.first] in _MODIFIERS
        ):
            return False  # taken for granted, whatever is said of it
        reaches_top = True
        for arm in self.arms:
            for n, (child, parent) in enumerate(pairwise(arm)):
                excluded = sentence.is_excluded(child, arm[0]) and not (n and sentence.is_cleft(child))
                if excluded or sentence.is_alternative(child) or self._in_phrase(child):
                    return True
                if self._is_background(child):
                    reaches_top = False
                    break
                if self._governs(parent, arm[: n + 1]):
                    return True
        if reaches_top and self._in_phrase(top, between=False):
            return True
        if sentence.is_clause(top):
            return self._from_above(top)
        if self.tokens.deps[top] == "pobj" and sentence.has(top, ("and",)):  # "a merger of A and B"
            top = self.tokens.heads[self.tokens.heads[top]]
        return sentence.word(top) in cues.EVENTS and self._event_is_unreal(top)

    def _in_phrase(self, token: int, between: bool = True) -> bool:
        """Whether a cue stands on a word of the path."""
        sentence = self.sentence
        word = sentence.word(token)
        if sentence.is_clause(token):
            return (
                sentence.is_qualified(token, self.last)
                or sentence.is_framed(token)
                or self._is_awaited(token)
            )
        modifiers = {sentence.word(child) for child in sentence.children(token, "amod", "compound", "advmod")}
        return (
            (word in cues.INTENTIONS and self.tokens.deps[token] not in ("attr", "appos"))
            or ((between or word != "") and not modifiers.isdisjoint(cues.SUPPOSED | cues.HEDGES))
            or (word in cues.EVENTS and not modifiers.isdisjoint(cues.UNDONE))
        )

    def _is_awaited(self, verb: int) -> bool:
        """ "Once the firm buys it, it will…"."""
        tokens, sentence = self.tokens, self.sentence
        return (
            tokens.deps[verb] == "advcl"
            and sentence.has(verb, ("once", "when", "until", "before", "after"))
            and sentence.has(tokens.heads[verb], ("will", "'ll", "wo"))
            and any(tokens.tags[t] in ("VBZ", "VBP") for t in (verb, *sentence.children(verb, *AUXILIARIES)))
        )

    def _is_background(self, token: int) -> bool:
        """Whether a phrase stands whatever is done to the clause that it hangs on."""
        tokens, sentence = self.tokens, self.sentence
        dep, parent = tokens.deps[token], tokens.heads[token]
        if dep == "conj" and sentence.is_clause(token) and sentence.is_clause(parent):
            if sentence.children(token, *SUBJECTS, *AUXILIARIES) or sentence.has(parent, ("but",)):
                return True
            shares_auxiliary = tokens.tags[token] == "VB" or (
                tokens.tags[parent] == "VBN" and not sentence.children(parent, "neg")
            )
            return not shares_auxiliary and not sentence.has(parent, ("or", "nor"))
        if sentence.carries_on(parent) and dep in ("dobj", "xcomp", "attr", "prep"):
            if dep == "xcomp":
                return sentence.word(parent).startswith("continu")
            return dep != "prep" or sentence.word(token) in ("as", "from")
        if dep == "advcl":
            return not sentence.is_infinitive(token)
        if dep in ("ccomp", "xcomp"):
            return sentence.word(parent) in cues.FACTIVE and not (
                dep == "xcomp" and sentence.is_infinitive(token)
            )
        return dep == "parataxis" or (dep == "prep" and sentence.word(token) in cues.BACKGROUND)

    def _governs(self, token: int, below: list[int]) -> bool:
        """Whether a word leaves open, or rules out, what hangs below it."""
        tokens, sentence = self.tokens, self.sentence
        word, child = sentence.word(token), below[-1]
        dep = tokens.deps[child]
        if dep in ("nsubj", "nsubjpass", "poss", "conj", "appos"):
            return False
        infinitive = sentence.is_infinitive(child)
        if dep == "prep":
            clausal = len(below) > 1 and tokens.deps[below[-2]] == "pcomp"
            clausal = clausal and sentence.word(child) in ("of", "from", "to", "on", "about", "against")
        else:
            clausal = dep in _COMPLEMENTS or (
                dep in ("acl", "relcl", "advcl") and (infinitive or sentence.has(child, ("that",)))
            )
        if sentence.refuses(token) and (
            clausal or dep == "dobj" or sentence.word(child) in ("for", "to", "of", "at")
        ):
            return True
        if clausal:
            return (
                word in cues.DOUBTING
                or word in cues.THWARTING
                or (word in cues.NOTIONS and tokens.tags[token].startswith("NN"))
                or word in cues.INTENTIONS
                or word in cues.DOUBTFUL
                or any(sentence.word(c) in cues.DOUBTFUL for c in sentence.children(token, "acomp", "attr"))
                or sentence.is_hearsay(token)
                or (infinitive and self._looks_ahead(token))
            )
        eventful = any(sentence.word(t) in cues.EVENTS for t in below[-2:])
        return eventful and (word in cues.DOUBTING or word in cues.THWARTING or word in cues.NOTIONS)

    def _looks_ahead(self, verb: int) -> bool:
        """ "is to buy", "is going to buy", "is keen to buy", "a deal to buy"."""
        sentence = self.sentence
        word = sentence.word(verb)
        if word in cues.LOOKING_AHEAD and sentence.word(verb + 1) == "to":
            return True
        return any(
            sentence.word(child) in cues.DOUBTING for child in sentence.children(verb, "acomp", "prep")
        )

    def _from_above(self, token: int) -> bool:
        """Whether a clause is embedded in, or is itself, one that does not assert it."""
        tokens, sentence = self.tokens, self.sentence
        while (parent := tokens.heads[token]) != token:
            if self._is_background(token):
                if tokens.deps[token] != "conj" or tokens.deps[parent] == "ROOT":
                    return False
                if sentence.is_framed(parent):
                    return True
            elif tuple(sentence.words(parent - 1, parent + 1)) in cues.CERTAIN:
                return False
            elif self._governs(parent, [token]):
                return True
            elif tokens.deps[token] in ("relcl", "appos") or (
                tokens.deps[token] == "acl" and not sentence.children(token, "mark")
            ):
                return sentence.is_excluded(parent, parent)
            elif (
                token < parent and tokens.deps[token] == "ccomp" and sentence.word(parent) not in cues.SAYING
            ):
                return False  # the parser's way of joining two main clauses
            elif self._in_phrase(parent) or sentence.is_excluded(parent, parent):
                return True
            token = parent
        return sentence.is_command(token)

    def _event_is_unreal(self, noun: int) -> bool:
        """ "Plans for A's takeover of B", "A's takeover of B never happened", "a merger would"."""
        tokens, sentence = self.tokens, self.sentence
        if self._in_phrase(noun):
            return True
        for token in tokens.ancestors(noun)[1:4]:
            word = sentence.word(token)
            if (
                word in cues.INTENTIONS
                or word in cues.THWARTING
                or word in cues.DOUBTING
                or sentence.refuses(token)
            ):
                return True
            if sentence.is_clause(token):
                at_stake = word in cues.HAPPENING or sentence.has(noun, ("a", "an", "any"))
                return at_stake and (sentence.is_qualified(token, token) or sentence.is_framed(token))
        return False
