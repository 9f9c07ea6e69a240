import unicodedata

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from kbpop.extraction.contracts import checked_mentions
from kbpop.extraction.parser import shared_parser
from kbpop.extraction.parser_model import locate_model
from kbpop.extraction.sentences import MAX_SENTENCE_TOKENS
from kbpop.extraction.token_vectors import TokenVectors
from kbpop.plugin import Block, Document, Mention, Span, name_key, tidy

PROSE = "Zoë Lefèvre co-founded “Orme & Daughters” in Besançon. It closed in 1990."


def sentences(analysis):
    return [analysis.text(analysis.tokens.span(sentence)) for sentence in analysis.tokens.sentences]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Ana K. Ruiz lives in St. Paul.", "She is a vet."],
        ["He moved to the U.S.", "His wife stayed."],
        ["Orme Inc. bought a mill.", "Was it wise?", "Nobody knows."],
        ['She said "Go home."', "They went."],
        ["It is 1.85 m tall, i.e. very tall.", "Few are."],
    ],
)
def test_sentences(parse, expected):
    assert sentences(parse(" ".join(expected))) == expected


def test_no_sentence_crosses_a_block_and_text_outside_blocks_is_not_read(parse):
    document = Document("# Early life\nAna grew up in Lima", blocks=(Span(2, 12), Span(13, 32)))
    assert sentences(parse(document)) == ["Early life", "Ana grew up in Lima"]


@pytest.mark.parametrize(
    "variant",
    [
        unicodedata.normalize("NFD", PROSE),
        PROSE.replace(" ", "\r\n"),
        PROSE.replace(" ", "\u00a0 "),
        PROSE.replace("co-", "co-\n"),
        PROSE.replace("Daughters", "Daugh\u00adters"),
        PROSE.replace("“", '"').replace("”", '"'),
    ],
)
def test_spelling_variants_parse_alike(parse, variant):
    one, other = parse(PROSE).tokens, parse(variant).tokens
    assert (one.words, one.tags, one.heads, one.bounds) == (
        other.words,
        other.tags,
        other.heads,
        other.bounds,
    )


def test_years_of_a_range_are_separate_tokens(parse):
    assert parse("Ana (1921–1990)").tokens.words == ("Ana", "(", "1921", "–", "1990", ")")


@given(st.text('ab É.,-–"(1 \n\r\u0301\u00ad\u200b😀', max_size=60))
def test_tokens_slice_back_and_each_sentence_is_one_tree(parse, text):
    analysis = parse(text)
    tokens = analysis.tokens
    for word, start, end in zip(tokens.words, tokens.starts, tokens.ends, strict=True):
        assert 0 <= start < end <= len(text)
        assert name_key(word) == name_key(text[start:end])
    assert list(tokens.starts) == sorted(tokens.starts)
    assert [t for sentence in tokens.sentences for t in sentence] == list(range(len(tokens)))
    for sentence in tokens.sentences:
        assert len({tokens.ancestors(token)[-1] for token in sentence}) == 1
        assert all(tokens.heads[token] in sentence for token in sentence)


def test_a_run_with_no_full_stop_is_cut(parse):
    tokens = parse("red and green, " * 300).tokens
    assert len(tokens) == 1200
    assert max(map(len, tokens.sentences)) <= MAX_SENTENCE_TOKENS


def test_the_batch_does_not_matter():
    documents = [Document(PROSE), Document(""), Document("Ana Ruiz met Bo Lund in Oslo.")]
    parser = shared_parser()
    assert parser.parse(documents) == [parser.parse([document])[0] for document in documents]


def test_the_quick_token_vectors_equal_spacys():
    nlp = spacy.load(locate_model(), exclude=["ner", "lemmatizer", "attribute_ruler", "tagger", "parser"])
    assert TokenVectors.suits(nlp)
    quick = TokenVectors(nlp.get_pipe("tok2vec"))
    for texts in ([PROSE, "Ana", "It closed in Lima."], ["Ana closed it."]):
        docs = [nlp.make_doc(text) for text in texts]
        quick(docs)
        for doc, text in zip(docs, texts, strict=True):
            assert doc.tensor == pytest.approx(nlp(text).tensor, abs=1e-4)


def test_tidy_and_name_key():
    assert tidy(" Jean-\r\n Paul  Zoe\u0308 ") == "Jean-Paul Zoë"
    assert name_key("St. Étienne F.C.") == "st etienne f c"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ana left Leipzig.[3] Bo stayed[12][a].", "Ana left Leipzig . Bo stayed ."),
        ("Ana left Bremen² and Ulm¹,³ in 1950.⁴", "Ana left Bremen and Ulm in 1950 ."),
        ("It has 4 km² and 10⁶ trees [sic].", "It has 4 km² and 10⁶ trees [ sic ] ."),
        ("🎉Ana Ruiz👩‍🔬 joined Orme® in Oslo🇳🇴!", "Ana Ruiz joined Orme in Oslo !"),
        ("Ana Ruiz ❤️ Bo Lund", "Ana Ruiz , Bo Lund"),
    ],
)
def test_footnote_marks_and_emoji_are_no_part_of_a_name(parse, text, words):
    assert parse(text).tokens.words == tuple(words.split())


def test_a_row_is_one_sentence(parse):
    text = "Orme Inc. — Name: Ana Ruiz Jr. The Third; Notes: She left. Nobody knows why"
    assert sentences(parse(Document(text, blocks=(Block(0, len(text), "row"),)))) == [text]


def test_a_span_that_cuts_a_word_is_refused(parse):
    analysis = parse("Ana Ruiz lives in Lima.")
    assert checked_mentions(analysis, [Mention(0, 8, "PER")])
    with pytest.raises(ValueError, match="0-7 cuts the word 'Ruiz'"):
        checked_mentions(analysis, [Mention(0, 7, "PER")])
