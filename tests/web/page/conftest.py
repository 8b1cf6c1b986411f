import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.device.store.made import painted
from tests.web.page.phone import Phone
from tests.web.serving import serving


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def photo(tmp_path_factory):
    (path := tmp_path_factory.mktemp("camera") / "stack.jpg").write_bytes(painted())
    return path


@pytest.fixture(scope="module")
def service(browser, photo, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("box"), f"folder:{photo.parent}") as service:
        yield service


@pytest.fixture
def window(browser, service):
    """Opens windows on the page. None may ask anything of another host, or log an error that its test did not cause."""
    opened = []

    def open_window(**options):
        opened.append(Phone(browser, service.url, **options))
        return opened[-1]

    yield open_window
    for each in opened:
        each.context.close()
        assert (each.errors, each.foreign) == ([], [])


@pytest.fixture
def phone(window):
    return window()
