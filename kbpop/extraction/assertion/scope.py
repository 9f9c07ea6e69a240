"""Which cues have scope over the words that join two mentions.

The dependency path decides. The parser errs, so cues in the same run of words count whatever it says.
"""

from itertools import pairwise

from kbpop.plugin import Mention

from . import cues
from .sentence import AUXILIARIES, SUBJECTS, Sentence

_COMPLEMENTS = ("xcomp", "ccomp", "pcomp", "csubj", "csubjpass")


class Statement:
    """What a sentence says of two mentions, or of one whose partner is in another sentence."""

    def __init__(self, sentence: Sentence, one: Mention, other: Mention | None) -> None:
        self.sentence, self.tokens = sentence, sentence.tokens
        self.mentions = (one, other) if other else (one,)
        lines = [self.tokens.ancestors(self.tokens.head(mention)) for mention in self.mentions]
        self.first, self.last = min(line[0] for line in lines), max(line[0] for line in lines)
        if other:
            self.top = next(token for token in lines[0] if token in lines[1])
        else:
            self.top = next(filter(sentence.is_clause, lines[0]), lines[0][-1])
        self.arms = [line[: line.index(self.top) + 1] for line in lines]
        self.path = [token for arm in self.arms for token in arm]

    def is_doubted(self) -> bool:
        return self._by_syntax() or self._by_word_order()

    def _by_syntax(self) -> bool:
        sentence, top = self.sentence, self.top
        if len(self.arms) == 1 and self.tokens.deps[self.arms[0][-2:][0]] in SUBJECTS:
            return False
        reaches_top = True
        for arm in self.arms:
            for n, (child, parent) in enumerate(pairwise(arm)):
                if self._in_phrase(child):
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
        return sentence.word(top) in cues.EVENTS and self._event_is_unreal(top)

    def _in_phrase(self, token: int, between: bool = True) -> bool:
        """Whether a cue stands on a word of the path."""
        sentence = self.sentence
        word = sentence.word(token)
        if between and (sentence.is_excluded(token) or sentence.is_alternative(token)):
            return True
        if sentence.is_clause(token):
            return sentence.is_qualified(token, self.last) or sentence.is_framed(token) or self._is_awaited(token)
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
        if dep == "advcl":
            return not sentence.is_infinitive(token)
        if dep in ("ccomp", "xcomp"):
            return sentence.word(parent) in cues.FACTIVE and not (dep == "xcomp" and sentence.is_infinitive(token))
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
            clausal = dep in _COMPLEMENTS or (dep in ("acl", "relcl", "advcl") and (infinitive or sentence.has(child, ("that",))))
        if word in cues.REFUSING and (clausal or dep == "dobj" or sentence.word(child) == "for"):
            return True
        if word in ("turned", "turns") and sentence.has(token, ("down",)):
            return True
        if clausal:
            return (
                word in cues.DOUBTING
                or word in cues.THWARTING
                or word in cues.NOTIONS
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
        if word in ("is", "are", "was", "were"):
            return all(sentence.word(c) in cues.DOUBTING for c in sentence.children(verb, "attr", "acomp", "prep"))
        return word in ("going", "deal", "agreement", "option", "right", "approval") and sentence.word(verb + 1) == "to"

    def _from_above(self, token: int) -> bool:
        """Whether a clause is embedded in, or is itself, one that does not assert it."""
        tokens, sentence = self.tokens, self.sentence
        while (parent := tokens.heads[token]) != token:
            if self._is_background(token):
                if tokens.deps[token] != "conj" or tokens.deps[parent] == "ROOT":
                    return False
                if sentence.is_framed(parent):
                    return True
            elif self._governs(parent, [token]):
                return True
            elif tokens.deps[token] in ("relcl", "appos") or (tokens.deps[token] == "acl" and not sentence.children(token, "mark")):
                return sentence.is_excluded(parent)
            elif token < parent and tokens.deps[token] == "ccomp" and sentence.word(parent) not in cues.SAYING:
                return False  # the parser's way of joining two main clauses
            elif self._in_phrase(parent):
                return True
            token = parent
        return sentence.is_command(token)

    def _event_is_unreal(self, noun: int) -> bool:
        """ "Plans for A's takeover of B", "A's takeover of B never happened"."""
        tokens, sentence = self.tokens, self.sentence
        for token in tokens.ancestors(noun)[1:4]:
            word = sentence.word(token)
            if word in cues.INTENTIONS or word in cues.THWARTING or word in cues.DOUBTING or word in cues.REFUSING:
                return True
            if sentence.is_clause(token):
                return word in cues.HAPPENING and (sentence.is_qualified(token, token) or sentence.is_framed(token))
        return False

    def _by_word_order(self) -> bool:
        sentence, tokens = self.sentence, self.tokens
        start = self.last
        while start > sentence.range.start and sentence.word(start - 1) not in cues.CLAUSE_BREAKS:
            start -= 1
        between = range(max(start, self.first + 1), self.last)
        if len(self.arms) == 1:
            return sentence.is_question(self.last)
        for token in between:
            word = sentence.word(token)
            if sentence.negates(token, self.last) or sentence.is_modal(token) or word in cues.HEDGES:
                return not any(sentence.word(t) in cues.FACTIVE for t in range(token, self.last))
            if word in cues.DOUBTING and sentence.word(token + 1) == "to" and tokens.tags[token + 2] == "VB":
                return True
        if start > self.first and not sentence.is_clause(self.top):
            return False  # an aside
        if not sentence.is_clause(self.top) and not any(tokens.tags[t].startswith("VB") for t in between):
            opens_question = sentence.word(start) in ("is", "was", "are", "were") and sentence.is_question(self.last)
            return opens_question and self.last + 4 >= sentence.range.stop
        opening = sentence.words(start, self.first)
        return (
            sentence.is_question(self.last)
            or not cues.CONDITIONS.isdisjoint(opening)
            or any(word in cues.SUPPOSING for word in opening[:1] if start == sentence.range.start)
            or any(b == "that" and (a in cues.DOUBTING or a in cues.NOTIONS or a in cues.DOUBTFUL) for a, b in pairwise(opening))
            or bool(cues.RETRACTION.search(" ".join(sentence.words(self.last, sentence.range.stop))))
        )
