import os
from pathlib import Path

import pytest
from lab_page import JupyterLab, find_chromium

HERE = Path(__file__).parent


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(HERE):
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="module")
def lab():
    # Not for the whole session: only one Playwright can run in a process at a time.
    if not find_chromium():
        reason = "The browser tests need chromium or google-chrome on PATH."
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    with JupyterLab() as running:
        yield running
