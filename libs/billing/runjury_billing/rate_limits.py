"""Keys' rate limits, which hold in each process."""

import math
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Sequence

from runjury_base.problems import Refused
from runjury_contracts.access.keys import Key

_WINDOW_SECONDS = 60


class KeyRateLimiter:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._requests: OrderedDict[str, deque[float]] = OrderedDict()

    def __len__(self) -> int:
        return len(self._requests)

    def count(self, keys: Sequence[Key]) -> None:
        """Count one request against all of the keys. If one is at its limit, raise Refused and count against none."""
        moment = self._clock()
        windows = {}
        self._forget_idle(moment)
        for key in keys:
            if not key.rate_limit:
                continue
            window = windows[key.id] = self._requests.get(key.id, deque())
            while window and window[0] <= moment - _WINDOW_SECONDS:
                window.popleft()
            if len(window) >= key.rate_limit:
                wait = math.ceil(window[-key.rate_limit] + _WINDOW_SECONDS - moment)
                detail = f"The key {key.name!r} is limited to {key.rate_limit:,} requests a minute. Wait {wait} s."
                raise Refused(429, detail, retry_after=wait)
        for key_id, window in windows.items():
            window.append(moment)
            self._requests[key_id] = window
            self._requests.move_to_end(key_id)

    def _forget_idle(self, moment: float) -> None:
        while self._requests and next(iter(self._requests.values()))[-1] <= moment - _WINDOW_SECONDS:
            self._requests.popitem(last=False)
