"""The parts of the reference that are written from the code's own descriptions. `make docs` renews them.

A page marks such a part with `<!-- make docs: NAME -->` and `<!-- end -->`. All else on it is written by hand.
"""

import re

from tests.docs.generate import commands, events, routes, settings, suite

PARTS = {
    "commands": commands.every_command,
    "events": events.every_event,
    "routes": routes.every_route,
    "settings": settings.general,
    "deployment settings": settings.of_a_deployment,
    "limits": settings.limits,
    "suite fields": suite.fields,
    "common fields of checks": suite.common_fields_of_checks,
    "kinds": suite.kinds,
}
PART = re.compile(r"(<!-- make docs: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)


def renewed(text):
    return PART.sub(lambda part: f"{part[1]}\n{PARTS[part[2]]()}\n\n{part[3]}", text)
