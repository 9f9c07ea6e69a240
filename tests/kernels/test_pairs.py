"""Which mentions are paired, and the structures that stand for a pair."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kbpop.plugin import Analysis, Document, Entity, Mention, Tokens
from kbpop_kernels.extractors import Ck1, Csk
from kbpop_kernels.kernel import Kernel
from kbpop_kernels.table import MAX_PARTNERS, Table

KERNEL = Kernel.of(Csk())


def pairs(example, topic_pairs=True):
    table = Table([example.analysis], topic_pairs)
    names = [example.analysis.text(mention) for mention in table.mentions]
    return {(names[first], names[second]) for first, second in zip(table.first, table.second, strict=True)}


def test_an_entity_is_not_paired_with_itself_nor_a_literal_with_a_literal(examples):
    [example] = examples({"[0PER Ann] left in [1TIME 1920] and [2TIME 1930], said [0PER Ann].": []})
    assert pairs(example) == {("Ann", "1920"), ("Ann", "1930"), ("1920", "Ann"), ("1930", "Ann")}


def test_only_a_defined_topic_is_paired_across_sentences(examples):
    rest = "The studio stood in [1LOC Rome]."
    defined, narrated = examples({f"[0PER Ann] is a painter. {rest}": [], f"[0PER Ann] laughed. {rest}": []})
    assert pairs(defined) == {("Ann", "Rome")}
    assert pairs(defined, topic_pairs=False) == pairs(narrated) == set()


def test_export_writes_the_papers_trees_and_sequences(examples, kb, tmp_path):
    stories = {"[0PER Ann] left [1LOC Rome].": ["0 livesIn 1"], "[0PER Ann] (a poet) saw [1LOC Rome].": []}
    Csk(export=str(tmp_path / "pairs")).fit(examples(stories), kb)
    lines = (tmp_path / "pairs").read_text().splitlines()
    labels = (tmp_path / "pairs.labels").read_text().splitlines()
    (negative, no_label), (positive, label) = sorted(zip(lines, labels, strict=True))
    assert positive == (
        "1 |BT| (S (NP (T1 (NNP Ann))) (VP (VBD left) (NP (T2 (NNP Rome)))))"
        " |BT| (FAKEROOT (T1) (Ann) (left) (T2) (Rome))"
        " |BT| (FAKEROOT (T1) (NNP) (VBD) (T2) (NNP))"
        " |BT| (FAKEROOT (T1) (nsubj) (ROOT) (T2) (dobj))"
        " |BT| (FAKEROOT (T1) (Ann) (left) (T2) (Rome))"
        " |BT| (FAKEROOT (T1) (NNP) (VBD) (T2) (NNP))"
        " |BT| (FAKEROOT (T1) (nsubj) (ROOT) (T2) (dobj))"
        " |ET| 1:1 2:1 3:1 |BV| 4:1 5:1 6:1 |EV|"
    )
    assert (label, no_label) == ("<http://yago-knowledge.org/resource/livesIn>(T1,T2)", "")
    assert negative.startswith("-1 |BT| ") and "(-LRB- -LRB-)" in negative


def test_the_tree_is_cut_at_the_mentions_and_markers_can_be_typed(examples, kb, tmp_path):
    story = {"Yesterday the young [0PER Ann] left [1LOC Rome] for good.": ["0 livesIn 1"]}
    Ck1(export=str(tmp_path / "pairs"), typed_markers=True).fit(examples(story), kb)
    tree = "(S (NP (T1-PER (NNP Ann))) (VP (VBD left) (NP (T2-LOC (NNP Rome)))))"
    assert (tmp_path / "pairs").read_text().startswith(f"1 |BT| {tree} |ET|")


def sentence(heads, spans, tags=None, deps=None):
    """One sentence of one-letter words, with an entity for each span of tokens."""
    size = len(heads)
    starts = tuple(range(0, 2 * size, 2))
    columns = tags or ("NN",) * size, deps or ("conj",) * size, tuple(heads), (0, size)
    tokens = Tokens(("x",) * size, starts, tuple(start + 1 for start in starts), *columns)
    entities = tuple(Entity("x", "", (Mention(2 * first, 2 * stop - 1),)) for first, stop in spans)
    return Analysis(Document("x " * size), tokens, entities=entities)


def test_work_on_a_list_of_names_grows_in_proportion():
    sizes = []
    for names in (200, 400):
        table = Table(
            [sentence([max(0, n - 1) for n in range(names)], [(n, n + 1) for n in range(names)])], True
        )
        assert names < len(table) <= MAX_PARTNERS * names
        sizes.append(sum(len(part.keys) for part in KERNEL.features(table)))
    assert sizes[1] < 2.2 * sizes[0]


@st.composite
def tangles(draw):
    """Any tree, with crossing arcs, and mentions that need not be phrases and may share a token."""
    size = draw(st.integers(2, 12))
    order = draw(st.permutations(range(size)))
    heads = [order[0]] * size
    for place in range(1, size):
        heads[order[place]] = order[draw(st.integers(0, place - 1))]
    starts = draw(st.lists(st.integers(0, size - 1), min_size=2, max_size=5, unique=True))
    spans = [(start, min(size, start + draw(st.integers(1, 3)))) for start in starts]
    tags, deps = (
        tuple(draw(st.lists(st.sampled_from(own.split()), min_size=size, max_size=size)))
        for own in ("NN VBD IN", "nsubj conj appos attr compound punct")
    )
    return sentence(heads, spans, tags, deps)


@given(tangles(), tangles())
def test_any_parse_gives_features_that_do_not_depend_on_the_batch(one, other):
    alone, together = Table([one], True), Table([other, one, other], True)
    together.keep(together.document[together.first] == 1)
    assert len(alone) == len(together)
    if len(alone):
        for left, right in zip(KERNEL.features(alone), KERNEL.features(together), strict=True):
            assert np.isfinite(left.values).all()
            assert all(map(np.array_equal, left, right))
