"""The console's application, by itself or beside the gateway."""

from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager
from importlib import import_module
from pathlib import Path

from fastapi import APIRouter, FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.routing import Route

from runjury_console.web import assets
from runjury_console.web.context import Site
from runjury_console.web.middleware import PageMiddleware, answer_with_page
from runjury_console.web.templates import environment
from runjury_kit.settings import Settings
from runjury_kit.transport import SERVICE_IDLE_SECONDS, HttpTransport
from runjury_kit.web.probes import Probes


def page_routers() -> Iterator[APIRouter]:
    for file in sorted(Path(__file__).parent.glob("*/routes.py")):
        module = import_module(f"{__package__}.{file.parent.name}.routes")
        yield from (value for value in vars(module).values() if isinstance(value, APIRouter))


class ConsoleApp(FastAPI):
    # Ready without the gateway too, since a page that says so is better than none.
    probes = Probes()


def build_console(site: Site) -> ConsoleApp:
    app = ConsoleApp(
        openapi_url=None,
        exception_handlers={HTTPException: answer_with_page, RequestValidationError: answer_with_page},
        # A page's address can hold a thread's name, or a provider's code.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.add_middleware(PageMiddleware)
    app.state.site = site
    probes = app.probes.app(with_metrics=False)
    for path in probes.paths:
        app.router.routes.append(Route(path, probes))
    for router in (assets.router, *page_routers()):
        app.include_router(router)
    return app


@asynccontextmanager
async def open_console(settings: Settings) -> AsyncIterator[ConsoleApp]:
    """As a process of its own, which needs nothing but the gateway's address. Templates are compiled first."""
    for name in environment().list_templates():
        environment().get_template(name)
    # Longer than a turn that is tried may take.
    gateway = HttpTransport(settings.require("gateway_url"), timeout_seconds=900, idle_seconds=SERVICE_IDLE_SECONDS)
    async with aclosing(gateway):
        yield build_console(Site(gateway, settings))
