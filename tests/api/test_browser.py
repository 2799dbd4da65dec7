import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.prerequisites import missing
from tests.query.world import page, page_id, person, url
from tests.servers.process import NAMESAKES


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        missing("install Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def address(lite):
    command = [NAMESAKES, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+/", server.stdout.readline())[0]
        finally:
            server.terminate()


def test_an_analyst_looks_up_reads_splits_and_finds_the_split_intact(lite, address, browser):
    tab, asked, complaints = browser.new_page(), [], []
    tab.on("request", lambda request: asked.append(request.url))
    tab.on("console", lambda message: complaints.append(message.text))
    dentist = person(lite, "dentist")

    tab.goto(address)
    expect(tab.get_by_label("Name")).to_be_focused()
    tab.keyboard.type("lee ann\n")
    expect(tab.get_by_role("article")).to_have_count(3)
    tab.get_by_role("article").first.get_by_role("heading").get_by_role("link").press("Enter")
    tab.locator(f'h3 a[href="/pages/{page_id(lite, "dentist", 3)}"]').press("Enter")
    expect(tab.locator(".summary").first).to_contain_text(f"is with person {dentist}")
    expect(tab.locator(".shares")).to_contain_text("The words that their pages share near the name")
    term = tab.locator(".link .weights td").first.inner_text()
    expect(tab.get_by_role("region").locator("mark", has_text=term).first).to_be_visible()

    tab.go_back()
    for number in (2, 3):
        tab.locator(f'input[name=page][value="{page_id(lite, "dentist", number)}"]').press("Space")
    tab.get_by_role("button", name="Split off").press("Enter")
    expect(tab.get_by_role("status")).to_contain_text("split 2 pages off")

    lite.add([page("dentist", number) for number in range(4, 10)])
    for kept, parted in (((0, 1), (2, 3)), ((2, 3), (0, 1))):
        tab.goto(f"{address}people/{person(lite, 'dentist', kept[0])}")
        for number in (*kept, *parted):
            expect(tab.locator(".rows").get_by_text(f"dentist{number}.example")).to_have_count(
                int(number in kept)
            )
    assert lite.page(url("dentist", 9))

    tab.goto(f"{address}corrections")
    tab.get_by_role("button", name="Undo").press("Enter")
    expect(tab.get_by_role("status")).to_contain_text("Undone")
    assert person(lite, "dentist") == person(lite, "dentist", 3)

    tab.set_viewport_size({"width": 340, "height": 700})
    for path in ("", "people?name=Ann+Lee", f"people/{dentist}", "pages/1", "corrections?name=Ann+Lee"):
        assert tab.goto(address + path).ok
        assert tab.evaluate("document.documentElement.scrollWidth") <= 340
    assert all(each.startswith(address) for each in asked)
    assert complaints == []


def test_a_form_on_another_origin_changes_nothing(lite, address, browser):
    tab = browser.new_page()
    fields = "<input name=person value=1><input name=other value=2>"
    tab.set_content(f"<form method=post action='{address}merge'>{fields}<button>Win a prize</button></form>")
    with tab.expect_response(f"{address}merge") as answer:
        tab.get_by_role("button").click()
    assert answer.value.status == 403
    assert lite.corrections() == []
