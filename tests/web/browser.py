"""A real browser for the page's tests."""

import shutil
from contextlib import contextmanager

import pytest

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=[offline])


@contextmanager
def watched_page(browser, url):
    """It must ask nothing of any other server, throw nothing, and try nothing that its policy forbids."""
    asked, faults = [], []
    with browser.new_context(base_url=url) as context:
        context.on("request", lambda request: asked.append(request.url))
        context.on("console", lambda note: "Policy" in note.text and faults.append(note.text))
        context.on("weberror", lambda error: faults.append(error.error))
        yield context.new_page()
    assert asked
    assert [address for address in asked if not address.removeprefix("blob:").startswith(url)] == []
    assert faults == []


@pytest.fixture
def page(browser, url):
    with watched_page(browser, url) as opened:
        yield opened


def settle(page):
    expect(page.locator("body.busy, [aria-busy=true]")).to_have_count(0)


def visit(page, view):
    page.goto("about:blank")
    page.goto(f"/#/{view}")
    expect(page.locator(".view")).to_be_visible()
    settle(page)


def press(page, key):
    settle(page)
    page.keyboard.press(key)


def click(page, name):
    settle(page)
    page.get_by_role("button", name=name).click()


def select_words(page, within, words):
    """Drag over some words, as a person does."""
    box = page.locator(within).evaluate(
        """(element, words) => {
          const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), letters = [];
          while (walker.nextNode()) {
            for (let n = 0; n < walker.currentNode.length; n++) letters.push([walker.currentNode, n]);
          }
          const at = element.textContent.indexOf(words), range = new Range();
          const [last, offset] = letters[at + words.length - 1];
          range.setStart(...letters[at]);
          range.setEnd(last, offset + 1);
          return range.getBoundingClientRect().toJSON();
        }""",
        words,
    )
    middle = box["top"] + box["height"] / 2
    page.mouse.move(box["left"] + 1, middle)
    page.mouse.down()
    page.mouse.move(box["right"] - 1, middle, steps=3)
    page.mouse.up()
