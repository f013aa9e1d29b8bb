"""Takes the pictures in docs/images from the demo: `python -m tests.screenshots`."""

import re
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.chromium import find_chromium
from tests.deployment.installation import PASSWORD, Installation
from tests.deployment.services import eventually

ROOT = Path(__file__).resolve().parents[1]
CRITERIA = ["accuracy", "completeness", "relevance", "creativity", "clarity"]
# Model-labelled scores for the demo's question on Git, by a word in each answer.
SCORES = {"--soft": "55535", "--amend": "43444", "--hard": "12424"}


def save(page, name):
    page.wait_for_load_state("networkidle")
    page.mouse.move(0, 0)
    page.screenshot(path=ROOT / "docs" / "images" / f"{name}.png")


def take_pictures(page, password_link):
    page.goto(password_link)
    page.locator("[type=password]").fill(PASSWORD)
    page.keyboard.press("Enter")

    page.get_by_role("link", name=re.compile("^Review.*everyday")).click()
    page.get_by_role("button", name="Continue").click()
    for following in ("G-0022", "G-0023"):
        page.keyboard.press("s")
        expect(page.locator("#group-code")).to_have_text(following)
    for card in page.locator(".candidate-card").all():
        scores = next(keys for word, keys in SCORES.items() if word in card.text_content())
        for row in card.locator(".rating").all():
            page.keyboard.type(scores[CRITERIA.index(row.get_attribute("data-criterion"))])
    expect(page.locator(".leader")).to_be_visible()
    save(page, "scoring")

    origin = re.match(r"https?://[^/]+", password_link)[0]
    page.goto(f"{origin}/s/demo/decisions/")
    page.get_by_role("button", name="Show the page").click()
    page.locator("tbody a").first.click()
    save(page, "ruling")

    for name in ("reliability", "results"):
        page.goto(f"{origin}/s/demo-finished/{name}/")
        expect(page.get_by_text("Up to date")).to_be_visible(timeout=60_000)
        save(page, name)


def main():
    command = [sys.executable, ROOT / "manage.py"]
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(command, Path(folder)) as site,
        sync_playwright() as playwright,
    ):
        server = site.serve("--demo")
        link = eventually(lambda: re.search(r"single-use link:\s+(\S+)", server.log()))[1]
        browser = playwright.chromium.launch(executable_path=find_chromium(as_users_have_it=True))
        take_pictures(browser.new_page(viewport={"width": 1280, "height": 720}), link)


if __name__ == "__main__":
    main()
