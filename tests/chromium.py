"""The system's Chromium, headless, for the tests of the report and of Neo4j Browser."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")


@contextmanager
def launched():
    with sync_playwright() as playwright:
        names = [os.environ.get("CHROMIUM", ""), *NAMES, playwright.chromium.executable_path]
        path = next(filter(None, map(shutil.which, names)), None)
        if not path:
            absent = "no Chromium: install one, or run `.venv/bin/playwright install chromium`"
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(absent)
        with playwright.chromium.launch(executable_path=path) as browser:
            yield browser


@pytest.fixture(scope="module")
def chromium():
    with launched() as browser:
        yield browser
