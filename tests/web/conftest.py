import os
import shutil
from contextlib import ExitStack
from urllib.parse import urljoin

import pytest

from tests.live import PATIENCE, Daemon, Sink
from tests.web.network import Network
from tests.web.visiting import WEB, site_of

_CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")
"""The first has no windows to build, and so takes half the time."""
_CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    """Shared by a file's tests, which therefore make their own boards."""
    folder = tmp_path_factory.mktemp("club")
    with Sink() as sink, Daemon(folder, sink, *WEB) as daemon:
        yield daemon
    assert "Traceback" not in daemon.log


@pytest.fixture(scope="module")
def site(daemon):
    return site_of(daemon)


@pytest.fixture(scope="package")
def browser():
    """Playwright keeps an event loop running, which other tests' `asyncio.run` must not meet."""
    program = next(filter(None, map(shutil.which, _CHROMIUMS)), None)
    if program is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("no browser: install Chromium to test the board page")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_CHROMIUM_FLAGS)


@pytest.fixture
def network(site):
    with Network(site) as network:
        yield network


@pytest.fixture
def visit(browser):
    """Opens a URL in a browser of its own. No script may fail, nor break the page's policy.

    With a `network` the test rules the connection, and can move the page's clock.
    """
    faults = []

    def open_page(url, session=None, network=None, **device):
        proxy = network and {"server": network.url, "bypass": "<-loopback>"}
        context = stack.enter_context(browser.new_context(proxy=proxy, **device))
        if session:
            context.add_cookies(
                [{"name": "pbem_session", "value": session, "url": urljoin(url, "/")}]
            )
        page = context.new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.sent = []
        page.on("request", lambda request: page.sent.append(request))
        if network:
            page.clock.install()
        page.goto(url)
        return page

    with ExitStack() as stack:
        yield open_page
    assert not faults
