"""Finding one's way in the page, which must never show what is not so."""

import csv
import os

from kbpop import KnowledgeBase
from kbpop.api import passages
from tests.web.browser import browser, click, expect, page, settle, visit, watched_page

__all__ = ["browser", "page"]

PEOPLE = [f"Ivo {first}{second}" for first in "ABCDEF" for second in "aeiouy"]
RESIDENTS = " ".join(f"{name} lives in Paris." for name in PEOPLE)


def test_every_marked_name_opens_an_entity_that_lists_its_document(kb, world, browser):
    """KBPOP_MARKED names a store whose documents to open instead."""
    world.write(idle="Ola Reis met Jan Roy in Turin. He left.").ingest()
    kb = KnowledgeBase(os.environ["KBPOP_MARKED"]) if "KBPOP_MARKED" in os.environ else kb
    marks = {}
    with kb.serve() as url, watched_page(browser, url) as page, kb.browse() as stored:
        for entry in stored.documents():
            visit(page, f"document?id={entry.id}")
            for link in page.locator("a.mention").evaluate_all("(links) => links.map(({ hash }) => hash)"):
                marks.setdefault(link, set()).add(entry.id)
        assert len(marks) > 7
        for link, documents in marks.items():
            page.evaluate(
                "(link) => { document.querySelector('main').replaceChildren(); location.hash = link }", link
            )
            expect(page.locator("section:has(.mentioning) .total")).to_have_text(str(len(documents)))


def test_an_open_page_follows_ingest_and_forget(kb, world, page):
    visit(page, "facts")
    world.write(many=RESIDENTS).ingest()
    expect(page.locator(".tally")).to_have_text("40 claims")
    expect(page.locator(".chip.new small")).to_have_text("39")
    expect(page.locator("#totals")).to_contain_text("3 documents")
    page.get_by_role("link", name="Next").click()
    expect(page.locator("li.claim")).to_have_count(15)
    kb.forget(world.docs / "many.txt")
    expect(page.locator("li.claim")).to_have_count(4)
    visit(page, "facts?document=many.txt")
    expect(page.locator(".empty")).to_contain_text("no claim from a file named 'many.txt'")


def test_a_well_connected_entity_is_grouped_counted_and_paged(kb, world, page):
    born = " ".join(f"yago:Person_{n} yago:wasBornIn yago:Paris ." for n in range(210))
    world.load(
        f'{born} yago:Paris yago:hasMayorsGender yago:female ; yago:wasCreatedOnDate "0508"^^xsd:gYear .'
    )
    world.write(many=RESIDENTS).ingest()
    visit(page, "entity?iri=yago:Paris")
    titles = [
        "… lives in Paris 36",
        "… was born in Paris 211",
        "has mayors gender 1",
        "was created on date 1",
    ]
    expect(page.locator("section:has(.edge) h2")).to_have_text(titles)
    expect(page.locator(".event time")).to_have_text("0508")
    group = page.locator("section", has_text="… lives in")
    group.get_by_role("button", name="Show more").click()
    group.get_by_role("button", name="Next").click()
    expect(group.locator(".edge")).to_have_count(11)
    group.locator(".node").first.click()
    expect(page.locator("h1")).to_contain_text("Ivo")
    page.go_back()
    expect(group.locator(".edge")).to_have_count(11)


def test_a_sentence_brings_its_facts_into_view_and_back_restores_the_scroll(kb, world, page):
    world.write(many=f"Residents\n\n{RESIDENTS}").ingest()
    for width in 1280, 360:
        page.set_viewport_size({"width": width, "height": 400})
        visit(page, f"document?id={kb.search('Ivo Fy')[0].document_id}")
        sentence = page.locator(".stating", has_text="lives in").last
        sentence.click()
        expect(page.locator(".sheet .triple")).to_have_text("Ivo Fy lives in Paris")
        expect(page.locator(".sheet .triple")).to_be_in_viewport()
        expect(sentence).to_be_in_viewport()
    expect(page.locator(".text h2")).to_have_text("Residents")
    scrolled = page.evaluate("scrollY")
    page.locator(".sheet").get_by_role("link", name="Evidence").click()
    expect(page.locator(".headline")).to_be_visible()
    page.go_back()
    expect(sentence).to_be_in_viewport()
    assert page.evaluate("scrollY") == scrolled > 0


def test_a_query_its_result_and_its_download_stay_as_they_were(kb, world, page):
    visit(page, "sparql")
    editor, cells = page.get_by_label("Query"), page.locator("td")
    query = "SELECT ?place ('=1' AS ?text) { ?person yago:diedIn ?place }"
    editor.fill(query)
    click(page, "Run")
    expect(cells).to_have_count(2)
    editor.fill(f"{query} # not run")
    cells.locator("a").click()
    expect(page.locator("h1")).to_have_text("Turin")
    world.write(more="Ivo Brandt died in Oslo.").ingest()
    page.go_back()
    expect(editor).to_have_value(f"{query} # not run")
    expect(page.get_by_text("The store has changed since")).to_be_visible()
    expect(cells).to_have_count(2)
    with page.expect_download() as download:
        click(page, "Download CSV")
    rows = list(csv.reader(download.value.path().read_text().splitlines()))
    assert rows == [["place", "text"], ["urn:kbpop:entity:loc/turin", "'=1"]]

    click(page, "Claims with their sentences")
    expect(page.locator("th")).to_have_count(6)
    assert page.locator("th", has_text="sentence").bounding_box()["width"] > 280
    click(page, "Your query")
    expect(editor).to_have_value(f"{query} # not run")


def test_results_can_be_pasted_and_hints_are_true(kb, world, page):
    names = ["Hex_(film)", "Paris,_Texas", "Acme_Inc.", "1914–18", "100%25_Ünø's"]
    world.load(
        " ".join(f"yago:Mara_Voss yago:created <http://yago-knowledge.org/resource/{n}> ." for n in names)
    )
    visit(page, "sparql")

    def run(query):
        page.get_by_label("Query").fill(query)
        click(page, "Run")
        settle(page)

    run("SELECT ?work { ?who yago:created ?work }")
    run(f"ASK {{ ?who yago:created {', '.join(page.locator('td').all_inner_texts())} }}")
    expect(page.locator(".answer")).to_have_text("true")
    for query, hint in (
        ("SELEC * { ?s ?p ?o }", "You may mean SELECT"),
        ("SELECT * { yago:Hex_(film) ?p ?o }", r"as yago:Hex_\(film\)"),
        ("SELECT * { ?s kbp:wasBornIn ?o }", "You may mean yago:wasBornIn"),
    ):
        run(query)
        expect(page.locator(".results")).to_contain_text(hint)


def test_search_finds_unfinished_names_plain_letters_and_files(kb, world, page):
    world.load("""
        yago:Albert_Einstein yago:worksAt yago:Harvard_University .
        <http://yago-knowledge.org/resource/Łukasz_Nowak> yago:livesIn yago:Lyon .
    """)
    world.write(**{"board-minutes": "Ivo Søreng lives in Paris."}).ingest()
    visit(page, "facts")
    for typed, where, found in (
        ("Mara V", "li.claim .subject.node", "Mara Voss"),
        ("soreng", "li.claim .subject.node", "Ivo Søreng"),
        ("lukasz", "a.pill", "Łukasz Nowak"),
        ("Einstein", "a.pill", "Albert Einstein"),
        ("minutes", "a.pill", "board-minutes.txt"),
    ):
        page.get_by_label("Search names").fill(typed)
        page.wait_for_url(f"**{typed.split()[0]}**")
        settle(page)
        expect(page.locator(where).first).to_have_text(found)
    visit(page, "facts?document=minutes")
    expect(page.locator("li.claim")).to_have_count(1)
    visit(page, "entity?iri=yago:Lyon")
    click(page, "Merge with")
    page.get_by_label("Name or IRI").fill("Harv")
    expect(page.locator(".choice b")).to_have_text("Harvard University")


def test_an_overlong_paragraph_is_divided_between_sentences(kb, world, page, monkeypatch):
    monkeypatch.setattr(passages, "PART_CHARACTERS", 105)
    world.write(many=RESIDENTS).ingest()
    visit(page, f"document?id={kb.search('Ivo Fy')[0].document_id}&part=1")
    expect(page.locator(".text")).to_have_text(" ".join(f"{name} lives in Paris." for name in PEOPLE[4:8]))


def test_the_confidence_filter_agrees_with_what_is_shown(kb, world, page):
    page.goto("/")
    shown = "async (numbers) => numbers.map((await import('./parts.js')).confidenceText)"
    assert page.evaluate(shown, [0.9851, 0.99, 0.9999, 0.29, 1]) == ["0.98", "0.99", "0.99", "0.29", "1.00"]
    world.write(sure="Ivo Brandt lives in Paris (99).").ingest()
    visit(page, "facts?min=0.99&max=0.99")
    expect(page.locator(".confidence")).to_have_text("0.99")


def test_context_sentences_have_enough_contrast(kb, page):
    contrast = """(context) => {
      const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
        .map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4)
        .reduce((sum, part, n) => sum + part * [0.2126, 0.7152, 0.0722][n], 0.05);
      const { color, opacity } = getComputedStyle(context);
      const ratio = light(color) / light(getComputedStyle(context.closest(".card")).backgroundColor);
      return opacity === "1" && Math.max(ratio, 1 / ratio);
    }"""
    visit(page, f"claim?id={kb.search('Turin')[0].id}")
    for scheme in "light", "dark":
        page.emulate_media(color_scheme=scheme)
        assert page.locator(".context").first.evaluate(contrast) >= 4.5
