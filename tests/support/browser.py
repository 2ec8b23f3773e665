"""The machine's own Chromium, driven by Playwright."""

import os
import shutil
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from deploy.local.programs import UnavailableError
from tests.support.servers import own_server

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def find_chromium():
    given = os.environ.get("RUNJURY_TEST_CHROMIUM")
    names = [given] if given else ["chromium", "chromium-browser", "google-chrome"]
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    raise UnavailableError("Chromium was not found. Install it, or give its path in RUNJURY_TEST_CHROMIUM.")


@asynccontextmanager
async def chromium():
    from playwright.async_api import async_playwright

    path = own_server(find_chromium)
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=path, args=QUIET)


@dataclass
class WatchedPage:
    page: object
    requests: list = field(default_factory=list)
    """Besides that for the page itself."""
    complaints: list = field(default_factory=list)
    """Dialogs, errors, and whatever the console was told, as it is of a breach of the page's policy."""


async def open_page(browser, file, **options):
    page = await browser.new_page(**options)
    seen = WatchedPage(page)
    page.on("request", lambda request: request.url == file.as_uri() or seen.requests.append(request.url))
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda happening: seen.complaints.append(str(happening)))
    await page.goto(file.as_uri())
    return seen
