import gc
import os
import shutil
import sys

# Before NumPy loads: the tests already run one process a core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Or each process that a test starts would compile the project again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

import pytest
from hypothesis.internal.conjecture import providers

from tests.needs import need

# Hypothesis mixes constants from the modules imported so far into its draws. Without them, a seed
# gives the same cases in whatever order the tests run.
providers.is_local_module_file = lambda path: False
# jsonschema takes over a second to build this grammar, for a format that notebooks do not have.
sys.modules.setdefault("rfc3987_syntax", None)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What collection imports lasts to the end, and searching it for garbage takes seconds."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(scope="session")
def container_image(tmp_path_factory):
    from tests.containers import image_without_landlock

    with image_without_landlock(tmp_path_factory.mktemp("podman")) as image:
        yield image


@pytest.fixture
def page():
    """A page in a real browser. Outside CI, its tests are skipped if there is none."""
    from playwright.sync_api import Error, sync_playwright

    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except Error:
            need(False, "Chromium")
        page = browser.new_page(viewport={"width": 1200, "height": 900})
        page.set_default_timeout(90_000)
        yield page
        browser.close()
