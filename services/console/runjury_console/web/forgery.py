"""Tells a form that the console served from one that another site made up."""

import hmac

from starlette.requests import Request

from runjury_base.problems import Refused


def csrf_token(browser: str, person: str | None) -> str:
    """It outlasts a session, so that a form can still be saved after its person has signed in again."""
    return hmac.new(browser.encode(), (person or "").encode(), "sha256").hexdigest()


def refuse_forgery(request: Request, sent: object, expected: str) -> None:
    # A neighbouring host or port can plant a cookie, and so know the token. It cannot hide where its form was.
    ours = request.headers.get("sec-fetch-site", "same-origin") in ("same-origin", "none")
    if not (ours and isinstance(sent, str) and hmac.compare_digest(sent.encode(), expected.encode())):
        raise Refused(403, "This form is out of date, or came from another site. Reload the page and try again.")
