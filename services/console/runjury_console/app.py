"""The console's application, by itself or beside the gateway."""

import pkgutil
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager
from importlib import import_module

from fastapi import APIRouter, FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from runjury_console import pages
from runjury_console.web import assets
from runjury_console.web.guarding import Guarding, answer_with_page
from runjury_console.web.site import Site
from runjury_console.web.templates import environment
from runjury_kit.settings import Settings
from runjury_kit.transport import HttpTransport
from runjury_kit.web.probes import Probes


def page_routers() -> Iterator[APIRouter]:
    for module in pkgutil.walk_packages(pages.__path__, f"{pages.__name__}."):
        if router := getattr(import_module(module.name), "router", None):
            yield router


def build_console(site: Site) -> FastAPI:
    app = FastAPI(
        openapi_url=None,
        exception_handlers={HTTPException: answer_with_page, RequestValidationError: answer_with_page},
        # A page's address can hold a thread's name, or a provider's code.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.add_middleware(Guarding)
    app.state.site = site
    # Ready without the gateway too, since a page that says so is better than none.
    app.state.probes = probes = Probes()
    for router in (probes.router(with_metrics=False), assets.router, *page_routers()):
        app.router.routes += router.routes
    return app


@asynccontextmanager
async def open_console(settings: Settings) -> AsyncIterator[FastAPI]:
    """As a process of its own, which needs nothing but the gateway's address. No visitor waits for a compile."""
    for name in environment().list_templates():
        environment().get_template(name)
    # Longer than a turn that is tried may take.
    async with aclosing(HttpTransport(settings.require("gateway_url"), timeout_seconds=900)) as gateway:
        yield build_console(Site(gateway, settings))
