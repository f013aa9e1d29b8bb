"""Finds the system's Chromium, for tests, screenshots and benchmarks."""

import shutil

# The shell is the same engine with no window around it, and drawing that costs more than our pages.
SHELL = "chromium-headless-shell"
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def find_chromium(*, as_users_have_it=False):
    names = (*BROWSERS, SHELL) if as_users_have_it else (SHELL, *BROWSERS)
    return next(filter(None, map(shutil.which, names)), None)
