"""The pairs of mentions in a passage that are worth scoring, and how each pair is joined."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from kbpop.plugin import LITERAL_TYPES, NUM, TIME, Analysis, Mention, Tokens

from .windows import DEPS

REACH, TOPIC_REACH = 2, 8
"""How many sentences apart two mentions may be: any two, and two of which one is the document's topic."""
OPENING = 200
"""Within so many tokens of the document's start, the topic is paired across paragraphs too."""
MOST_BETWEEN = 48
"""The most mentions between two that are paired. It keeps the cost of a long list linear."""
CLIMB = 8
"""The tokens kept of the path from a mention to its sentence's root."""

_KINDS = {"name": 0, "pronoun": 1, "description": 2, TIME: 3, NUM: 4}
_GAPS = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 50])
_ROLE_SIZES = (len(_KINDS), 2, 2, 4)
_LINK_SIZES = (2 * len(_GAPS) + 2, 13, CLIMB * CLIMB + 1, 14, 8, len(_KINDS) ** 2, 2)
ROLES, LINKS, LINK_COLUMNS = sum(_ROLE_SIZES), sum(_LINK_SIZES), len(_LINK_SIZES)


class Pairs(NamedTuple):
    """Arrays for the relation head. Tokens are counted from the start of the passage."""

    # A row for each mention
    anchors: Any
    """Its first, head and last token."""
    roles: Any
    """Its kind, whether it is of the topic, whether it is its entity's first, and its entity's count."""
    chains: Any
    """The tokens from its head towards the root."""
    chain_deps: Any
    owners: Any
    """The first mention of its entity."""
    shares: Any
    """What it counts for in the average of its entity's mentions."""
    # A row for each pair
    subjects: Any
    objects: Any
    climbs: Any
    """How far along its chain each of the two goes to meet the other."""
    apex: Any
    """The token where they meet, else the root of the later one's sentence."""
    gaps: Any
    """The first token between them and the one after the last. Empty across sentences."""
    gap_weights: Any
    """What each of those tokens counts for."""
    links: Any
    """Their order and distance, in tokens, sentences, steps and mentions, and their kinds."""
    bags: Any
    """The number of the pair of entities. It never falls from one row to the next."""


class Candidates(NamedTuple):
    mentions: Sequence[Mention]
    entities: Any
    """For each bag, the positions of its subject and object in the analysis."""
    pairs: Pairs


def candidates(analysis: Analysis, inside: range, literals: Collection[str]) -> Candidates | None:
    """The pairs in a run of tokens. `literals` are the literal types that an object may have."""
    tokens = analysis.tokens
    span = tokens.span(inside)
    first, last = tokens.sentence_at(span.start), tokens.sentence_at(span.end - 1)
    found = [
        (mention, covered, sentence)
        for sentence in range(first, last + 1)
        for mention in analysis.by_sentence[sentence]
        if mention.type in literals or mention.type not in LITERAL_TYPES
        if (covered := tokens.covering(mention)) and covered[0] in inside and covered[-1] in inside
    ]
    if len(found) < 2:
        return None
    mentions = [mention for mention, _, _ in found]
    anchors = np.array([(covered[0], tokens.head(m), covered[-1]) for m, covered, _ in found]) - inside.start
    sentences = np.array([sentence for _, _, sentence in found])
    kinds = np.array([_KINDS[m.type if m.type in LITERAL_TYPES else m.kind] for m in mentions])
    numbers = np.array([analysis.entity_number[mention] for mention in mentions])
    literal = kinds >= _KINDS[TIME]
    same = numbers[:, None] == numbers
    topic = numbers == _topic(analysis)
    blocks = np.array(
        [bisect_right(analysis.document.prose, m.start, key=lambda b: b.start) for m in mentions]
    )
    opening = anchors[:, 0] + inside.start < OPENING
    joined = (blocks[:, None] == blocks) | ((topic[:, None] | topic) & opening[:, None] & opening)

    subjects, objects = np.nonzero(_paired(same, sentences, topic) & joined & ~literal[:, None])
    if not len(subjects):
        return None
    order = np.lexsort((numbers[objects], numbers[subjects]))
    subjects, objects = subjects[order], objects[order]
    entities = np.stack([numbers[subjects], numbers[objects]], 1)
    opens_bag = np.concatenate([[True], (entities[1:] != entities[:-1]).any(1)])

    chains = _chains(tokens, inside, anchors[:, 1])
    climbs, meet = _climbs(chains, subjects, objects)
    forward = subjects < objects
    earlier, later = np.minimum(subjects, objects), np.maximum(subjects, objects)
    apart = sentences[objects] - sentences[subjects]
    gap_start = np.minimum(anchors[earlier, 2] + 1, anchors[later, 0])
    gap = anchors[later, 0] - gap_start
    literals_between = literal.cumsum()[later - 1] - literal.cumsum()[earlier]
    links = (
        2 * np.searchsorted(_GAPS, gap, side="right") + forward,
        apart.clip(-6, 6) + 6,
        np.where(meet, 1 + climbs[:, 0] * CLIMB + climbs[:, 1], 0),
        2 * (later - earlier - 1).clip(max=6) + forward,
        2 * literals_between.clip(max=3) + forward,
        kinds[subjects] * len(_KINDS) + kinds[objects],
        _share_a_word([tokens.words[covered.start : covered.stop] for _, covered, _ in found])[
            subjects, objects
        ],
    )
    roles = (kinds, topic, same.argmax(1) == np.arange(len(same)), same.sum(1).clip(max=4) - 1)
    pairs = Pairs(
        anchors=anchors,
        roles=_rows(roles, _ROLE_SIZES),
        chains=chains,
        chain_deps=np.array([DEPS.get(dep, 0) for dep in tokens.deps[inside.start : inside.stop]])[chains],
        owners=same.argmax(1),
        shares=(1 / same.sum(1)).astype(np.float32),
        subjects=subjects,
        objects=objects,
        climbs=climbs,
        apex=chains[later, np.where(forward, climbs[:, 1], climbs[:, 0])],
        gaps=np.stack([np.where(apart == 0, gap_start, anchors[later, 0]), anchors[later, 0]], 1),
        gap_weights=(2 / (gap[:, None] + 1)).astype(np.float32),
        links=_rows(links, _LINK_SIZES),
        bags=opens_bag.cumsum() - 1,
    )
    return Candidates(mentions, entities[opens_bag], pairs)


def _topic(analysis: Analysis) -> int:
    """The entity that is mentioned first."""
    names = (m for own in analysis.by_sentence for m in own if m.type not in LITERAL_TYPES)
    return next((analysis.entity_number[mention] for mention in names), -1)


def _paired(same: Any, sentences: Any, topic: Any) -> Any:
    """Which mentions are paired: those of one sentence, and for entities that never share a sentence, each
    mention of one with the latest mention of the other."""
    here = np.arange(len(same))
    apart = np.abs(sentences[:, None] - sentences)
    kin = same.astype(np.float32)
    share_a_sentence = kin @ (apart == 0).astype(np.float32) @ kin > 0
    next_of_entity = np.where(same & (here > here[:, None]), here, len(same)).min(1)
    latest = (here[:, None] < here) & (here < next_of_entity[:, None])
    of_topic = topic[:, None] | topic
    across = (latest | latest.T) & ~share_a_sentence & (apart <= np.where(of_topic, TOPIC_REACH, REACH))
    near = np.abs(here[:, None] - here) <= MOST_BETWEEN + 1
    return ((apart == 0) | across) & ~same & (near | (of_topic & (latest | latest.T)))


def _chains(tokens: Tokens, inside: range, heads: Any) -> Any:
    """Paths towards the root, which repeats once reached. A list's items all hang from its first."""
    here = np.arange(len(inside))
    parents = np.array(tokens.heads[inside.start : inside.stop]) - inside.start
    parents = np.where((parents >= 0) & (parents < len(inside)), parents, here)
    listed = np.array([dep == "conj" for dep in tokens.deps[inside.start : inside.stop]])
    for token in np.flatnonzero(listed & listed[parents]):
        parents[token] = parents[parents[token]]
    chains = [heads]
    while len(chains) < CLIMB:
        chains.append(parents[chains[-1]])
    return np.stack(chains, 1)


def _climbs(chains: Any, subjects: Any, objects: Any) -> tuple[Any, Any]:
    """The steps that each side takes to meet the other, or to its chain's end, and whether they meet."""
    shared = (chains[subjects][:, :, None] == chains[objects][:, None, :]).reshape(len(subjects), -1)
    meet = shared.any(1)
    depths = (chains != chains[:, -1:]).sum(1)
    to_meeting = np.stack(np.divmod(shared.argmax(1), CLIMB), 1)
    return np.where(meet[:, None], to_meeting, np.stack([depths[subjects], depths[objects]], 1)), meet


def _share_a_word(names: Sequence[Sequence[str]]) -> Any:
    """Which names have a capitalised word in common, as relatives do, or a town and its university."""
    holders: dict[str, list[int]] = {}
    for n, words in enumerate(names):
        for word in words:
            if word.istitle():
                holders.setdefault(word, []).append(n)
    share = np.zeros((len(names), len(names)), bool)
    for group in holders.values():
        if len(group) > 1:
            share[np.ix_(group, group)] = True
    return share


def _rows(columns: Sequence[Any], sizes: Sequence[int]) -> Any:
    """Each column's values as rows of one table that all the columns share."""
    return np.stack(columns, 1).astype(np.int64) + np.cumsum((0, *sizes[:-1]))
