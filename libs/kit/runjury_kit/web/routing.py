"""The old kind of router, whose audit entries are guessed. It goes when the last service has moved."""

import re
from collections.abc import Callable
from typing import Any

from runjury_contracts.access.callers import Caller, Capability, Scope
from runjury_kit.web.audit import is_exempt
from runjury_kit.web.dependencies import AnAdmin as AnAdmin  # SHIM
from runjury_kit.web.dependencies import AnyCaller as AnyCaller  # SHIM
from runjury_kit.web.dependencies import APerson as APerson  # SHIM
from runjury_kit.web.dependencies import MayEvaluate as MayEvaluate  # SHIM
from runjury_kit.web.dependencies import MayManage as MayManage  # SHIM
from runjury_kit.web.dependencies import MayManageAll as MayManageAll  # SHIM
from runjury_kit.web.dependencies import MayPublish as MayPublish  # SHIM
from runjury_kit.web.dependencies import MayRead as MayRead  # SHIM
from runjury_kit.web.dependencies import MayReadRun as MayReadRun  # SHIM
from runjury_kit.web.dependencies import MayTakeTurns as MayTakeTurns  # SHIM
from runjury_kit.web.dependencies import MayWorkOnRun as MayWorkOnRun  # SHIM
from runjury_kit.web.dependencies import Paged as Paged  # SHIM
from runjury_kit.web.dependencies import TheContext as TheContext  # SHIM
from runjury_kit.web.dependencies import VersionNumber as VersionNumber  # SHIM
from runjury_kit.web.dependencies import service_state as service_state  # SHIM
from runjury_kit.web.router import AnEndpoint, InternalRouter, Router

_OPEN = {"/v1/sessions", "/v1/sessions/openid/start", "/v1/sessions/openid/finish"}

# The first match wins. Where the content decides, as in a suite, the service asks for more.
_TABLE: dict[str, tuple[Capability, ...]] = {
    r"trends|live-checks|agents/[^/]+/(live-checks|trends)": ("evaluations",),
    r"evaluations/[^/]+/drafts/from-thread": ("agents", "evaluations", "threads"),
    r"evaluations|runs|schedules|analyses|labels|agreement|tables": ("agents", "evaluations"),
    r"agents|checks|backtests|chat|events|traces|alerts": ("agents",),
    r"turns|threads": ("threads",),
    r"apply|suite|models|keys|usage|settings|notifications|audit|erasures": (),
    r"me|people|sessions|tokens|organizations|identity-provider": (),
}
_NEEDS = [(re.compile(rf"/v1/({paths})(/|$)"), needed) for paths, needed in _TABLE.items()]
_OTHERS = {("POST", "/v1/traces"), ("GET", "/v1/models"), ("GET", "/v1/models/{model}")}


class _OldRouter(Router):
    def route(self, method: str, path: str, **options: Any) -> Callable[[AnEndpoint], AnEndpoint]:
        def declare(endpoint: AnEndpoint) -> AnEndpoint:
            whole = self.prefix + path
            endpoint.__dict__["guessed"] = True
            options["audited"] = method != "GET" and not is_exempt(endpoint)
            options["anonymous"] = method == "POST" and whole in _OPEN
            options["any_query"] = (method, whole) in _OTHERS
            options["capabilities"] = next(needed for paths, needed in _NEEDS if paths.match(whole))
            return Router.route(self, method, path, **options)(endpoint)

        return declare


def public_router(tag: str) -> Router:
    return _OldRouter(tag, capabilities=[])


def internal_router() -> Router:
    return InternalRouter()


def require_scope(caller: Caller, scope: Scope) -> Caller:
    caller.require_scope(scope)
    return caller
