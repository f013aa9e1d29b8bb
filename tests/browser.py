"""Fixtures for driving the site in the system's Chromium."""

import socket
import threading
import time
from types import SimpleNamespace

import pytest
from django.conf import settings
from django.core.servers.basehttp import WSGIRequestHandler
from django.test import Client

from tests.chromium import find_chromium

# The dark scheme changes colours and nothing else. These are the rules that read them.
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
FIND_VIOLATIONS = """async options => {
  const {violations} = await axe.run({resultTypes: ["violations"], ...options});
  return violations.map(rule => `${rule.id} at ${rule.nodes.slice(0, 3).map(node => node.target)}`);
}"""


@pytest.fixture(scope="session")
def browser():
    path = find_chromium()
    if path is None:
        pytest.skip("Chromium is not on PATH.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser, live_server):
    """`open_page(user, path)`: a signed-in page. Script errors and blocked content fail."""
    contexts, faults, earlier_threads = [], [], set(threading.enumerate())

    def watch(page):
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))

    def open_as(user, path="/", **options):
        options.setdefault("viewport", {"width": 1440, "height": 900})
        context = browser.new_context(base_url=live_server.url, **options)
        contexts.append(context)
        context.set_default_timeout(20_000)
        context.on("page", watch)
        if user is not None:
            client = Client()
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            cookie = {"name": name, "value": client.cookies[name].value, "url": live_server.url}
            context.add_cookies([cookie])
        page = context.new_page()
        page.goto(path)
        return page

    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)
    yield open_as
    for context in contexts:
        context.close()
    # A request that is still being answered would race with the emptying of the database.
    # The wait is short, as another server's threads of that name can idle for good.
    deadline = time.monotonic() + 2
    for thread in set(threading.enumerate()) - earlier_threads:
        if "process_request_thread" in thread.name and thread.is_alive():
            thread.join(max(deadline - time.monotonic(), 0))
    assert faults == []


@pytest.fixture
def network(monkeypatch):
    """Set `loses_requests` or `loses_answers` to the end of a path, and the server hangs up on it.
    Requests wait while `is_flowing` is cleared.

    Playwright's own interception now and then lets a request through just after it is turned on.
    """
    faults = SimpleNamespace(loses_requests=(), loses_answers=(), is_flowing=threading.Event())
    faults.is_flowing.set()
    read_request = WSGIRequestHandler.get_environ

    def hang_up_if_told(handler):
        faults.is_flowing.wait()
        if handler.path.endswith(faults.loses_requests):
            raise ConnectionAbortedError
        if handler.path.endswith(faults.loses_answers):
            handler.connection.shutdown(socket.SHUT_WR)
            handler.close_connection = True
        return read_request(handler)

    monkeypatch.setattr(WSGIRequestHandler, "get_environ", hang_up_if_told)
    yield faults
    faults.is_flowing.set()


def accessibility_violations(page):
    """What axe-core finds on the page as it stands, in light and in dark."""
    from axe_playwright_python.base import AXE_SCRIPT

    page.wait_for_load_state()  # a click returns before the next page's styles are in
    if page.evaluate("typeof axe") == "undefined":
        page.evaluate(AXE_SCRIPT)
    found = []
    for scheme, options in (("light", {}), ("dark", {"runOnly": COLOUR_RULES})):
        page.emulate_media(color_scheme=scheme)
        found += [f"{page.url} ({scheme}): {v}" for v in page.evaluate(FIND_VIOLATIONS, options)]
    page.emulate_media(color_scheme="light")
    return found
