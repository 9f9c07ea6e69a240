"""The page, in a real browser."""

from kbpop.api import passages
from kbpop.store.vocabulary import YAGO
from tests.web.browser import browser, expect, page, press, settle, visit

__all__ = ["browser", "page"]


def test_search_evidence_reject_undo_and_a_query(kb, page):
    visit(page, "facts")
    rows = page.locator("li.claim")
    expect(rows).to_have_count(4)
    press(page, "/")
    page.keyboard.type("voss turi")
    expect(rows).to_have_count(1)
    rows.get_by_role("link", name="Evidence").click()
    expect(page.locator(".headline")).to_have_text("Mara Voss died in Turin")
    expect(page.locator("blockquote mark")).to_have_text(["Mara Voss", "She", "Turin"])

    press(page, "r")
    expect(page.locator("article > .meta .badge")).to_have_text("rejected")
    assert not kb.query("ASK { ?person yago:diedIn ?place }")
    press(page, "u")
    expect(page.locator("article > .meta .badge")).to_have_text("new")

    page.get_by_role("link", name="SPARQL").click()
    page.get_by_label("Query").fill("SELECT ?person ?name { ?person yago:diedIn/rdfs:label ?name }")
    page.keyboard.press("Control+Enter")
    expect(page.locator("td")).to_have_text(["yago:Mara_Voss", "Turin"])
    page.get_by_role("link", name="yago:Mara_Voss").click()
    for kind, neighbour in ("loaded", "France"), ("known", "Lyon"), ("conflict", "Paris"):
        expect(page.locator(f".branch.{kind} .leaf text")).to_have_text(neighbour)
    expect(page.locator(".branch.new .leaf text")).to_have_text(["Turin", "Tomas Reyle"])


def test_filters_and_example_queries(kb, page):
    visit(page, "facts")
    objects = page.locator("li.claim .node.object")
    page.get_by_label("Most confidence").fill("0.7")
    expect(objects).to_have_text(["Tomas Reyle"])
    page.locator(".chip.weak").click()
    expect(objects).to_have_text(["Tomas Reyle", "Oslo"])
    page.get_by_label("Document").fill("rumour.txt")
    expect(objects).to_have_text(["Oslo"])
    page.reload()
    expect(objects).to_have_text(["Oslo"])
    page.get_by_label("Relation").select_option(f"{YAGO}diedIn")
    expect(page.get_by_text("No claims match")).to_be_visible()

    kb.overrule("Mara Voss", "isCitizenOf", "France")
    visit(page, "sparql")
    examples = page.get_by_label("Examples").get_by_role("button").all()
    assert len(examples) > 3
    for example in examples:
        example.click()
        settle(page)
        assert page.locator("tbody tr").count() > 0, example.inner_text()
    page.get_by_label("Query").fill("SELECT {")
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("alert")).to_contain_text("line 1")


def test_the_queue_with_a_corrected_link_and_a_merge(kb, page):
    visit(page, "review")
    headline = page.locator(".headline")
    expect(headline).to_have_text("Mara Voss was born in Paris")
    expect(page.locator(".against .triple")).to_have_text(["Mara Voss was born in Lyon"])
    press(page, "r")
    expect(headline).to_have_text("Mara Voss is married to Tomas Reyle")
    press(page, "u")
    expect(headline).to_have_text("Mara Voss was born in Paris")

    press(page, "1")
    page.get_by_role("button", name="None of these").click()
    expect(page.locator("article > .meta .badge")).to_have_text("new")
    press(page, "a")
    expect(headline).to_have_text("Mara Voss is married to Tomas Reyle")
    press(page, "ArrowRight")
    expect(headline).to_contain_text("Tom Rile lives in Oslo")
    press(page, "2")
    page.get_by_label("Name or IRI").fill("Reyle")
    page.get_by_role("button", name="Tomas Reyle").click()
    expect(headline).to_have_text("Tomas Reyle lives in Oslo")
    assert [verdict.decision for verdict in kb.verdicts()] == ["merge", "accept", "link"]


def test_a_long_document_opens_at_its_claim(kb, world, page, monkeypatch):
    monkeypatch.setattr(passages, "PART_CHARACTERS", 300)
    world.write(long="It rained all day. 🌧\n\n" * 40 + "🌦 So Ines Reyle lives in Paris.").ingest()
    visit(page, "facts?document=long.txt")
    page.get_by_role("link", name="long.txt").click()
    expect(page.locator(".text .chosen .mention").last).to_have_text("Paris")
    page.get_by_role("link", name="Previous").click()
    expect(page.get_by_text("Part 3 of 4")).to_be_visible()


def test_text_stays_text_and_fits_a_narrow_screen(kb, world, page):
    markup = '<img src=icon.svg onload="document.title=1"><script>document.title=1</script>'
    world.load(f"yago:Paris rdfs:comment '{markup}' . <javascript:void(0)> yago:livesIn yago:Paris .")
    world.write(**{"<img src=icon.svg>": f"Ines Reyle lives in Paris, said {markup} {'x' * 200} today."})
    world.ingest()
    [claim] = kb.search("Ines Reyle")
    page.set_viewport_size({"width": 360, "height": 700})
    for view in (
        "facts",
        "documents",
        "entity?iri=yago:Paris",
        f"claim?id={claim.id}",
        f"document?id={claim.document_id}",
        f"review?document={claim.document_id}",
        "sparql",
    ):
        visit(page, view)
        if view == "sparql":
            page.get_by_role("button", name="Claims with their sentences").click()
        expect(page.locator("main")).to_contain_text("<img src=icon.svg")
        expect(page.locator("main :is(img, script, a[href]:not([href^='#/']))")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), view


def test_another_site_gets_nothing_through_the_browser(kb, url, browser, neighbour):
    attempts = """async ([url, claim]) => {
      const post = { method: "POST", body: JSON.stringify({ claim }) };
      const tries = [
        fetch(`${url}api/claims`),
        fetch(`${url}sparql?query=ASK{}`, { mode: "no-cors" }),
        fetch(`${url}api/reject`, { ...post, mode: "no-cors" }),
        fetch(`${url}api/reject`, { ...post, headers: { "Content-Type": "application/json" } }),
      ];
      return (await Promise.allSettled(tries)).map(({ status }) => status);
    }"""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(neighbour.url)
        assert page.evaluate(attempts, [url, kb.queue()[0].id]) == ["rejected"] * 4
        page.set_content(f'<iframe src="{url}#/review"></iframe>')
        assert page.frames[1].url.startswith("chrome-error:")
        assert kb.verdicts() == []
        page.goto(url)
        assert page.evaluate(attempts, [url, kb.queue()[0].id]) == ["fulfilled"] * 4
