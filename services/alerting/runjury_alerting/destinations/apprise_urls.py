"""The operator's own destinations: any that apprise knows. No tenant gives or sees one of these addresses."""

import asyncio
import logging
import re
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from runjury_alerting.destinations.domain import NotDelivered
from runjury_alerting.destinations.mail import protected
from runjury_contracts.live.notifications import Notice
from runjury_kit.keyring import Keyring
from runjury_kit.settings import Settings, SetupError

CONNECTIONS = 8
_FOR_ONE = re.compile(r"(?:([a-z0-9][a-z0-9_-]*)=)?(.*)")


class OperatorDestinations:
    def __init__(self, settings: Settings, keyring: Keyring) -> None:
        """Raises SetupError, which never quotes an address."""
        self._urls: dict[tuple[str | None, str], str] = {}
        self._labels: dict[str, str] = {}
        listed = settings.apprise_urls.get_secret_value().split() if settings.apprise_urls else []
        for number, entry in enumerate(listed, 1):
            organization, url = _FOR_ONE.findall(entry)[0]
            if _plugin(url) is None:
                raise SetupError(f"Entry {number} of RUNJURY_APPRISE_URLS is not an address that apprise can use.")
            # The same on every replica and in any order, and no clue to the secret.
            labels = [f"{url.partition(':')[0]}-{mac.hex()[:8]}" for mac in keyring.macs("destination", url.encode())]
            self._urls[organization or None, labels[0]] = url
            self._labels |= dict.fromkeys(labels, labels[0])
        self._threads = ThreadPoolExecutor(CONNECTIONS, thread_name_prefix="apprise")

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def of(self, organization: str) -> dict[str, str]:
        """The addresses by their labels."""
        return {label: url for (owner, label), url in self._urls.items() if owner in (None, organization)}

    def find(self, organization: str, label: str) -> str | None:
        """The label may have been made under the other secret key."""
        return self.of(organization).get(self._labels.get(label, ""))

    async def send(self, url: str, notice: Notice) -> None:
        """Raises NotDelivered."""
        await asyncio.get_running_loop().run_in_executor(self._threads, _submit, url, notice)


def _plugin(url: str) -> Any:
    """None if apprise cannot use the address."""
    from apprise import Apprise, AppriseAsset

    # Its records may quote secrets.
    own_log = logging.getLogger("apprise")
    own_log.propagate = False
    own_log.handlers = own_log.handlers or [logging.NullHandler()]

    asset = AppriseAsset(async_mode=False)
    plugin: Any = Apprise.instantiate(url, asset=asset)
    # Only a mail plugin has a mode. One that would send its password in the clear is made again, with STARTTLS.
    mode = getattr(plugin, "secure_mode", None)
    if mode and (safe := protected(mode, plugin.password)) != mode:
        return Apprise.instantiate(f"{plugin.url()}&mode={safe}&port={plugin.port}", asset=asset)
    return plugin


def _submit(url: str, notice: Notice) -> None:
    from apprise import Apprise

    with Apprise(_plugin(url)).notify(notice.text, notice.title, body_format="text") as result:
        if not result:
            raise NotDelivered(
                "The operator's destination could not be reached, or refused the notice.", retryable=True
            )
