"""Correcting a store in the page, alone and with a colleague."""

from kbpop.ingestion.opening import writing
from kbpop_resolution.resolver import EvidenceResolver
from tests.web.browser import browser, click, expect, page, press, select_words, settle, visit, watched_page

__all__ = ["browser", "page"]


def summaries(kb):
    return [entry.summary for entry in kb.history() if entry.undone_by is None]


def test_correcting_a_claim_and_adding_a_missed_one(kb, world, page):
    world.write(job="🌧 It rained.\n\nIvo Brandt married Ines Lind. In 1990 he joined Norvik Tools.").ingest()
    [claim] = kb.search("Ines Lind")
    visit(page, f"claim?id={claim.id}")
    press(page, "c")
    page.get_by_label("Relation").select_option(label="has child")
    click(page, "Swap")
    page.get_by_label("Object").click()
    select_words(page, "dialog blockquote", "Brandt")
    page.get_by_label("From").fill("soon")
    expect(page.locator("dialog .headline")).to_have_text("Ines Lind is a parent of Brandt")
    click(page, "Save")
    expect(page.locator("dialog .failure")).to_contain_text("is no date")
    page.get_by_label("From").fill("May 1980")
    click(page, "Save")
    expect(page.locator("article > .meta .badge")).to_have_text("rejected")

    visit(page, f"document?id={claim.document_id}")
    select_words(page, ".text", "1990 he joined")
    click(page, "Add a fact")
    expect(page.locator("dialog blockquote")).to_have_text("In 1990 he joined Norvik Tools.")
    page.get_by_label("Subject").fill("Ivo Brandt")
    page.get_by_label("Object").fill("Norvik Tools")
    page.get_by_label("Relation").select_option(label="works at")
    page.get_by_label("Role").fill("chair")
    click(page, "Save")
    expect(page.locator("dialog .failure")).to_contain_text("Norvik Tools is a person")
    click(page, "Do it anyway")
    expect(page.locator("aside .period")).to_have_text(["from 1980-05", "as chair"])
    assert summaries(kb) == [
        "Added Ivo Brandt worksAt Norvik Tools (as chair)",
        "Corrected Ivo Brandt isMarriedTo Ines Lind to Ines Lind hasChild Brandt (from 1980-05)",
    ]


def test_a_conflict_is_one_choice_with_every_side_in_view(kb, page):
    visit(page, f"claim?id={kb.queue()[0].id}")
    expect(page.locator(".against blockquote")).to_have_text("Mara Voss was born in Lyon.")
    expect(page.locator(".against .source")).to_have_text("life.txt")
    status = page.locator("article > .meta .badge").last
    for choice, outcome in ("Keep Lyon", "rejected"), ("Two namesakes", "new"):
        click(page, choice)
        expect(status).to_have_text(outcome)
        press(page, "u")
        expect(status).to_have_text("conflict")
    click(page, "Keep Paris and overrule the KB")
    expect(status).to_have_text("new")
    page.locator(".headline .subject").click()
    expect(page.locator(".edge", has_text="overruled")).to_contain_text("Lyon")


def test_both_values_at_different_times_reach_the_timeline(world, browser):
    world.load_one_home()
    world.write(a="Mara Voss lives in Oslo.", b="Mara Voss lives in Paris.").ingest()
    with world.kb.serve() as url, watched_page(browser, url) as page:
        visit(page, "review")
        press(page, "t")
        page.get_by_label("First Oslo, then Paris").check()
        page.get_by_label("When it changed").fill("2005")
        click(page, "Save")
        expect(page.get_by_text("Nothing is left to review")).to_be_visible()
        visit(page, f"entity?iri={world.claims()[0].subject.iri}")
        expect(page.locator(".event .period")).to_have_text(["until 2005", "from 2005"])


def test_splitting_an_entity_a_doubtful_merge_and_the_history(kb, page):
    visit(page, "entity?iri=yago:Mara_Voss")
    page.get_by_label("Tick rumour.txt").check()
    click(page, "Split off")
    page.locator("dialog").get_by_role("button", name="Split").click()
    expect(page.locator(".mentioning")).to_have_count(1)
    press(page, "m")
    page.get_by_label("Name or IRI").fill("Lyo")
    click(page, "Lyon")
    expect(page.locator("dialog .failure")).to_have_text("Mara Voss is a person, but Lyon is a place.")
    click(page, "Cancel")
    visit(page, f"claim?id={kb.search('Turin')[0].id}")
    press(page, "f")
    expect(page.locator(".notice")).to_contain_text("with all its claims")

    kb.accept(*[kb.search("Reyle")[0]] * 30)
    visit(page, "history")
    expect(page.locator(".verdict")).to_have_count(25)
    page.get_by_label("Search verdicts").fill("ann namesake")
    expect(page.locator(".verdict")).to_have_count(1)
    click(page, "Undo")
    expect(page.locator(".verdict")).to_contain_text("undone by Ann")
    assert kb.status().claims["conflict"] == 1


def test_judging_a_suggested_merge(world, browser, monkeypatch):
    monkeypatch.setattr(EvidenceResolver, "priority", 1000)
    world.write(a="William Smith lives in Oslo.", b="Bill Smith died in Turin.").ingest()
    with world.kb.serve() as url, watched_page(browser, url) as page:
        visit(page, "suggestions")
        for choice, entities in ("Keep them apart", 2), ("Merge them", 1):
            expect(page.locator("blockquote")).to_have_count(2)
            click(page, choice)
            expect(page.get_by_text("No entities are in doubt")).to_be_visible()
            assert len({claim.subject.iri for claim in world.claims()}) == entities
            press(page, "u")


def test_a_random_sample_shows_the_precision(kb, page):
    visit(page, "review?sample=yes")
    for key in "aar":
        press(page, key)
    expect(page.locator(".precision tbody tr").first).to_contain_text("2 of 367% (21–94)")


def test_a_card_takes_no_verdict_while_its_relink_waits_for_an_ingest(kb, world, page):
    visit(page, f"review?claim={kb.search('Turin')[0].id}")
    with writing(world.store):
        press(page, "3")
        page.get_by_label("Name or IRI").fill("Paris")
        click(page, "yago:Paris")
        expect(page.locator(".notice")).to_contain_text("is waiting")
        press(page, "a")
        settle(page)
        assert len(kb.verdicts()) == 1
    expect(page.locator(".headline")).to_have_text("Mara Voss died in Paris")
    press(page, "a")
    expect(page.locator(".verdict .summary").first).to_have_text("Accepted Mara Voss died in Paris")


def test_keys_stay_in_the_relink_dialog(kb, page):
    visit(page, "review")
    press(page, "1")
    expect(page.get_by_role("button", name="None of these")).to_be_visible()
    page.keyboard.type("Toma")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Tomas Reyle")).to_be_focused()
    page.evaluate("document.activeElement.remove()")
    press(page, "r")
    settle(page)
    assert kb.verdicts() == []


def test_two_reviewers_neither_undo_nor_override_each_other(kb, url, browser, page):
    turin, reyle = (kb.search(name)[0].id for name in ("Turin", "Reyle"))
    with watched_page(browser, url) as other:
        for reviewer in page, other:  # each acts before hearing of the other's verdicts
            reviewer.route("**/api/version*", lambda route: route.abort())
        visit(other, f"review?claim={reyle}")
        other.get_by_label("Reviewer").fill("Bo")
        other.keyboard.press("Enter")
        visit(page, f"review?claim={turin}")
        press(page, "3")
        click(page, "None of these")
        expect(page.locator("#toast")).to_contain_text("Relinked")
        press(other, "a")
        expect(other.locator("#toast")).to_contain_text("Accepted")
        press(page, "u")
        expect(page.locator("#toast")).to_contain_text("Undone: Relinked")
        press(page, "u")
        expect(page.locator("#toast")).to_contain_text("no verdict to undo")

        visit(other, f"claim?id={turin}")
        press(other, "a")
        expect(other.locator(".notice")).to_contain_text("Bo")
        press(page, "r")
        expect(page.locator("#toast")).to_contain_text("Bo has accepted this claim in the meantime")
        assert [(v.decision, v.reviewer) for v in kb.verdicts()] == [("accept", "Bo")] * 2
        press(page, "r")
        expect(page.locator("#toast")).to_contain_text("in place of verdict 4 by Bo")


def test_the_queue_keeps_its_place(kb, world, page):
    world.write(rival="Tom Rile was born in 1920.").ingest()
    visit(page, "review?relation=wasBornOnDate")
    first, second = (
        f"Tom Rile was born on date {claim.object.value}" for claim in kb.queue(relation="wasBornOnDate")
    )
    headline = page.locator(".headline")
    press(page, "ArrowRight")
    expect(headline).to_have_text(second)
    page.reload()
    expect(headline).to_have_text(second)
    page.locator(".headline .subject").click()
    expect(page.locator("h1")).to_have_text("Tom Rile")
    page.go_back()
    expect(headline).to_have_text(second)
    press(page, "ArrowLeft")
    expect(headline).to_have_text(first)

    # Judging a claim moves its skipped rival down the queue, and no other claim is passed over for that.
    visit(page, "review")
    seen, waiting = [], {claim.id for claim in kb.queue()}
    while headline.count():
        seen.append(page.url.rpartition("claim=")[2])
        press(page, "r" if len(seen) == 2 else "ArrowRight")
        settle(page)
    assert sorted(seen) == sorted(waiting)
