from urllib.parse import urlencode

import pytest
from starlette.requests import Request

from runjury_base.problems import Refused
from runjury_console.forms.body import MOST_FIELDS, read_fields

URL_ENCODED = b"application/x-www-form-urlencoded"


def sent_as(content_type):
    return Request({"type": "http", "app": None, "headers": [(b"content-type", content_type)]})


@pytest.mark.parametrize("shift", range(9))
async def test_a_long_field_is_read_as_it_was_typed_wherever_it_is_divided(shift):
    typed = [("a b", "x" * shift + "€" * 20_000), ("empty", ""), ("a b", "1+1=2 & 100%\r\n")]
    assert (await read_fields(sent_as(URL_ENCODED), urlencode(typed).encode())).multi_items() == typed


async def test_too_many_fields_are_refused():
    with pytest.raises(Refused, match="limit of 100,000 fields"):
        await read_fields(sent_as(URL_ENCODED), b"&".join([b"a=1"] * (MOST_FIELDS + 1)))


async def test_a_multipart_form_that_cannot_be_read_is_refused_with_the_cause():
    with pytest.raises(Refused, match=r"cannot be read\. Missing boundary"):
        await read_fields(sent_as(b"multipart/form-data"), b"a=1")
