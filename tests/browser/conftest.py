import os
import runpy
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(HERE):
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="session")
def lab():
    # By path, because `import jupyterlab` may well mean JupyterLab itself.
    driver = runpy.run_path(str(HERE / "jupyterlab.py"))
    if not driver["find_chromium"]():
        reason = "The browser tests need chromium or google-chrome on PATH."
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    with driver["JupyterLab"]() as running:
        yield running
