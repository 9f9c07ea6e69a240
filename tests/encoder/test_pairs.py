from dataclasses import replace

from kbpop.plugin import TIME, Span
from kbpop_encoder.pairs import MOST_BETWEEN, REACH, candidates

FILLER = " Nothing more is known."


def found_in(analysis, literals=(TIME,)):
    return candidates(analysis, range(len(analysis.tokens)), literals)


def paired(analysis, **more):
    mentions, _, pairs = found_in(analysis, **more)
    return [(mentions[s], mentions[o]) for s, o in zip(pairs.subjects, pairs.objects, strict=True)]


def names(analysis, **more):
    return {(analysis.text(s), analysis.text(o)) for s, o in paired(analysis, **more)}


def test_a_literal_is_only_an_object_and_only_of_a_type_that_a_relation_takes(marked):
    [analysis] = marked("[Ida|PER] bought [12|NUM] mills in [Graz|LOC] in [1921|TIME].")
    assert names(analysis) == {("Ida", "Graz"), ("Graz", "Ida"), ("Ida", "1921"), ("Graz", "1921")}


def test_nothing_to_pair(marked):
    texts = "It rained.", "[Ida|PER] met [Ida|PER].", "From [1921|TIME] to [1930|TIME]."
    assert [found_in(analysis) for analysis in marked(*texts)] == [None] * 3


def test_entities_that_share_a_sentence_are_paired_only_there(marked):
    [analysis] = marked("[Ida|PER] was born in [Graz|LOC]. [Ida|PER] left. Then [Graz|LOC] grew.")
    assert sorted((s.start, o.start) for s, o in paired(analysis)) == [(0, 16), (16, 0)]


def test_across_sentences_the_latest_mention_is_taken(marked):
    [analysis] = marked("[Ida|PER] sang. [Ida|PER] left. Then [Graz|LOC] grew.")
    assert {s.start for s, _ in paired(analysis)} == {m.start for m in analysis.mentions[1:]}


def test_only_the_topic_reaches_far(marked):
    [analysis] = marked("[Ida|PER] met [Otto|PER]." + FILLER * REACH + " Then [Graz|LOC] grew.")
    assert {subject for subject, object_ in names(analysis) if object_ == "Graz"} == {"Ida"}


def test_a_long_list_makes_pairs_in_proportion_to_its_length(marked):
    [analysis] = marked("[Ida|PER] met " + " ".join(f"[Name{n}|PER]" for n in range(140)))
    assert len(paired(analysis)) < 2 * (MOST_BETWEEN + 2) * 141


def test_bags_name_their_entities(marked):
    [analysis] = marked("[Ida|PER] met [Otto|PER], and [Otto|PER] took [Ida|PER] to [Graz|LOC].")
    _, entities, pairs = found_in(analysis)
    expected = [[analysis.entity_number[m] for m in pair] for pair in paired(analysis)]
    assert entities[pairs.bags].tolist() == expected
    assert len(entities) == 6


def test_every_item_of_a_list_is_near_its_verb(marked):
    [analysis] = marked("[Ida|PER] visited [Graz|LOC], [Linz|LOC], [Rome|LOC], [Oslo|LOC] and [Bern|LOC].")
    pairs = found_in(analysis).pairs
    from_ida = pairs.subjects == 0
    assert {analysis.tokens.words[token] for token in pairs.apex[from_ida]} == {"visited"}
    assert pairs.climbs[from_ida].tolist() == [[1, 1]] + [[1, 2]] * 4


def test_only_the_topic_is_paired_across_paragraphs(marked):
    [analysis] = marked("[Ida|PER] met [Otto|PER]. Then [Graz|LOC] grew.")
    blocks = Span(0, 13), Span(14, len(analysis.document.text))
    split = replace(analysis, document=replace(analysis.document, blocks=blocks))
    assert names(analysis) - names(split) == {("Otto", "Graz"), ("Graz", "Otto")}


def test_a_later_passage_has_no_topic_of_its_own(marked):
    [analysis] = marked("[Ida|PER] sang. [Otto|PER] left." + FILLER * REACH + " Then [Graz|LOC] grew.")
    assert candidates(analysis, range(3, len(analysis.tokens)), ()) is None
