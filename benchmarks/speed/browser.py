"""The same measurement in Chromium for every tool."""

import statistics
from collections.abc import Callable

import httpx
from playwright.sync_api import Page, sync_playwright

from benchmarks.speed.table import Column
from benchmarks.speed.workload import QUESTION
from tests.chromium import find_chromium

ROUNDS, WARM_UP = 10, 2
# The page notes the moment itself, and keeps it across a page load.
NOTE_PRESSES = """for (const name of ["keydown", "click"])
  addEventListener(name, () => sessionStorage.setItem("pressed", Date.now()), true)"""
# Checked before each frame is painted.
NEXT_SHOWN = """([pattern, before]) => {
  const number = document.body?.innerText.match(pattern)?.[1];
  return number && number !== before && [number, Date.now() - sessionStorage.getItem("pressed")];
}"""
WIRE_BYTES = """performance.getEntriesByType("resource")
  .filter(({ name }) => /\\.(js|css)$/.test(new URL(name).pathname))
  .reduce((sum, { transferSize }) => sum + transferSize, 0)"""
NO_OTHER_HOST = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def record_browser(
    column: Column,
    client: httpx.Client,
    path: str,
    score: Callable[[Page], object],
    submit: Callable[[Page], object],
) -> None:
    """Borrows the client's sign-in. Only the wait after `submit` is timed."""
    with sync_playwright() as playwright:
        program = find_chromium(as_users_have_it=True)
        browser = playwright.chromium.launch(executable_path=program, args=[NO_OTHER_HOST])
        address = str(client.base_url)
        context = browser.new_context(
            base_url=address, viewport={"width": 1440, "height": 900}, service_workers="block"
        )
        context.set_default_timeout(120_000)
        context.add_cookies(
            [{"name": n, "value": v, "url": address} for n, v in client.cookies.items()]
        )
        context.add_init_script(NOTE_PRESSES)
        page = context.new_page()
        # Asked for its tips, Label Studio's server calls out. Playwright's own way of blocking a
        # request would turn the cache off.
        session = context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.setBlockedURLs", {"urls": ["*heidi-tips*"]})
        page.goto(path)
        number, _ = page.wait_for_function(NEXT_SHOWN, arg=[QUESTION, ""]).json_value()
        page.wait_for_timeout(1000)
        column.add("wire", page.evaluate(WIRE_BYTES) / 1000)
        taken = []
        for _ in range(ROUNDS):
            score(page)
            page.wait_for_timeout(600)  # drafts are saved while a person thinks
            submit(page)
            number, wait = page.wait_for_function(NEXT_SHOWN, arg=[QUESTION, number]).json_value()
            taken.append(wait)
        column.add("browser", statistics.median(taken[WARM_UP:]))
        browser.close()
