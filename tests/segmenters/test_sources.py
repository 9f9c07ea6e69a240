"""Every recogniser through `train` and `ingest`, from each kind of training material."""

import json
import shutil

import pytest

from kbpop import KnowledgeBase
from kbpop.extraction.pipeline import Pipeline
from kbpop.extraction.setup import Setup
from kbpop.kb.index import empty_knowledge
from kbpop.plugin import Document

RECOGNISERS = ["smm", "hmm-vp1", "hmm-vp4", "crf", "dictionary"]
STATED, UNSTATED, TALL = "{} was born in {}.", "{} never saw {}.", "{} is 1.85 m tall."


@pytest.fixture(scope="module")
def births(invent):
    return list(zip(invent("{} {}", 40), invent("{}", 40, seed="towns"), strict=True))


@pytest.fixture(scope="module")
def material(tmp_path_factory, births):
    """A store that knows the births, and the same sentences in each format."""
    folder = tmp_path_factory.mktemp("material")
    triples = []
    for person, town in births:
        subject = f"<{person.replace(' ', '_')}>"
        triples += [f"{subject}\trdf:type\t<wordnet_person_100007846>", f"{subject}\t<wasBornIn>\t<{town}>"]
    (folder / "kb.tsv").write_text("".join(f"\t{triple}\n" for triple in triples))
    KnowledgeBase(folder / "store").load(folder / "kb.tsv")

    sentences = [(STATED, *birth) for birth in births]
    sentences += [(UNSTATED, person, births[n - 1][1]) for n, (person, _) in enumerate(births)]
    (folder / "labelled.jsonl").write_text("\n".join(record(*sentence) for sentence in sentences))
    (folder / "names.conll").write_text("\n".join(conll(*sentence) for sentence in sentences))
    pages = "".join(page(n, *sentence) for n, sentence in enumerate(sentences))
    (folder / "dump.xml").write_text(
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">{pages}</mediawiki>'
    )
    return folder


def record(template, person, town):
    text = template.format(person, town)
    entities = [
        {"id": type_, "type": type_, "mentions": [[text.index(name), text.index(name) + len(name)]]}
        for type_, name in (("PER", person), ("LOC", town))
    ]
    facts = [{"subject": "PER", "relation": "wasBornIn", "object": "LOC"}] * (template == STATED)
    return json.dumps({"text": text, "entities": entities, "facts": facts, "complete": ["wasBornIn"]})


def conll(template, person, town):
    first, last = person.split()
    between = "".join(f"{word} O\n" for word in template.split()[1:-1])
    return f"{first} B-robot\n{last} I-robot\n{between}{town} B-home-planet\n. O\n"


def page(number, template, person, town):
    text = template.format(f"[[{person}]]", f"[[{town}]]")
    return f"<page><title>Page {number}</title><ns>0</ns><revision><text>{text}</text></revision></page>"


@pytest.fixture
def kb(material, tmp_path):
    return KnowledgeBase(shutil.copytree(material / "store", tmp_path / "store"))


@pytest.fixture
def names(ner, births):
    """A learner gets names that it has never met."""
    return births[0] if ner == "dictionary" else ("Delunor Kavimel", "Tobarin")


def ingested(kb, model, text):
    (document := model.with_name("new.txt")).write_text(text)
    kb.ingest(document, model=model, workers=0)
    return {(c.subject.text, c.predicate.rpartition("/")[2], c.object.text) for c in kb.claims()}


@pytest.mark.parametrize("ner", RECOGNISERS)
@pytest.mark.parametrize(("option", "file"), [("labelled", "labelled.jsonl"), ("corpus", "dump.xml")])
def test_from_labelled_documents_or_links_alone(kb, material, tmp_path, names, ner, option, file):
    kb.train(**{option: material / file}, out=tmp_path / "model", ner=ner, workers=1)
    assert ingested(kb, tmp_path / "model", STATED.format(*names)) == {(names[0], "wasBornIn", names[1])}


@pytest.mark.parametrize("ner", RECOGNISERS)
def test_from_conll_with_its_own_labels(kb, material, tmp_path, names, ner):
    model = tmp_path / "model"
    kb.train(labelled=material / "names.conll", out=model, ner=ner, relations="quantities", workers=1)
    assert ingested(kb, model, TALL.format(names[0])) == {(names[0], "hasHeight", "1.85 m")}
    if ner != "dictionary":
        [analysis] = Pipeline(Setup(model), empty_knowledge()).analyse([Document(STATED.format(*names))])
        assert [mention.type for mention in analysis.mentions] == ["robot", "home-planet"]


def test_from_the_command_line_with_settings(kbpop, material, tmp_path):
    (tmp_path / "towns.txt").write_text("Tobarin")
    (tmp_path / "new.txt").write_text(STATED.format("Delunor Kavimel", "Tobarin"))
    settings = ("--set", "hmm-vp4.order=2", "--set", 'hmm-vp4.word_lists=["LOC=towns.txt"]')
    labelled = ("--labelled", material / "labelled.jsonl")
    kbpop("train", *labelled, "--ner", "hmm-vp4", *settings, "--out", "model", "--workers", 1)
    (tmp_path / "towns.txt").unlink()
    kbpop("ingest", "new.txt", "--model", "model", "--workers", 1)
    claim = json.loads(kbpop("export", "--format", "jsonl").stdout)
    assert (claim["subject"]["text"], claim["object"]["text"]) == ("Delunor Kavimel", "Tobarin")
