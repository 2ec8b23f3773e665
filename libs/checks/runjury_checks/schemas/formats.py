"""The values of `format`. The jsonschema library passes any whose optional package is missing, so none is left to it.

Patterns here run on RE2, in linear time. Each function says whether a string has the format.
"""

import calendar
import ipaddress
import re
from collections.abc import Callable
from functools import partial

from runjury_checks.patterns.syntax import BadPattern, PatternTooLarge, compile_once, compiled

MOST_REGEX_CHARACTERS = 1000


class Uncheckable(Exception):
    """The message is the reason why the check is undecided."""


# RFC 3339. A duration is as ISO 8601 has it, which lets a unit be skipped.
_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)", re.ASCII)
_TIME = re.compile(
    r"([01]\d|2[0-3]):([0-5]\d):([0-5]\d|60)(?:\.\d++)?(?:[Zz]|([+-])([01]\d|2[0-3]):([0-5]\d))", re.ASCII
)
_DURATION = r"P(?:\d+W|(?:\d+Y)?(?:\d+M)?(?:\d+D)?(?:T(?:\d+H)?(?:\d+M)?(?:\d+(?:[.,]\d+)?S)?)?)"
_MINUTES_A_DAY = 24 * 60

# RFC 3986, and RFC 3987 for what lies beyond ASCII.
_BEYOND_ASCII = r"\x{A0}-\x{D7FF}\x{F900}-\x{FDCF}\x{FDF0}-\x{FFEF}\x{10000}-\x{EFFFD}"
_IP_LITERAL = re.compile(r"\[([^\]]*+)")
_FUTURE_IP = r"[vV][0-9A-Fa-f]+\.[\w.~!$&'()*+,;=:-]+"

# RFC 6570, RFC 6901 and RFC 9562.
_VARIABLE = r"(?:\w|%[0-9A-Fa-f]{2})(?:\.?(?:\w|%[0-9A-Fa-f]{2}))*(?::[1-9]\d{0,3}|\*)?"
_URI_TEMPLATE = rf'(?:[^\x00-\x20"%<>\\^`{{|}}\x7f]|%[0-9A-Fa-f]{{2}}|\{{[+#./;?&]?{_VARIABLE}(?:,{_VARIABLE})*\}})*'
_POINTER = r"(?:/(?:[^/~]|~[01])*)*"
_UUID = r"(?i)[\da-f]{{8}}-[\da-f]{{4}}-{version}[\da-f]{{3}}-[\da-f]{{4}}-[\da-f]{{12}}"

_BASE64 = r"(?:[[:alnum:]+/]{4})*(?:[[:alnum:]+/]{2}==|[[:alnum:]+/]{3}=)?"
_ECMA_ONLY = re.compile(r"(\(\?<?[=!])|\\(?:u[0-9A-Fa-f]{4}|[1-9]|c[A-Za-z])|(\\.)", re.DOTALL)


def has_format(value: object, name: str) -> bool:
    """A format says nothing about values of another type, and a name that is not known is only a note.

    Raises Uncheckable.
    """
    known = known_as(name)
    if known in _INTEGER_RANGES:
        return not isinstance(value, int | float) or (value == int(value) and int(value) in _INTEGER_RANGES[known])
    if known in _STRING_FORMATS:
        return not isinstance(value, str) or _STRING_FORMATS[known](value)
    return True


def known_as(name: str) -> str | None:
    """The format that the name means, so that `dateTime` or `E-Mail` does not let every value through."""
    return _BY_LETTERS.get(_letters(name))


def _letters(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")


def _matches(pattern: str, text: str) -> bool:
    return compiled(pattern).fullmatch(text.encode()) is not None


def _is_date(text: str) -> bool:
    date = _DATE.fullmatch(text)
    return date is not None and 1 <= int(date[3]) <= calendar.monthrange(int(date[1]) or 2000, int(date[2]))[1]


def _is_time(text: str) -> bool:
    time = _TIME.fullmatch(text)
    if time is None or time[3] != "60":
        return time is not None
    # A leap second ends the day in UTC.
    offset = int(time[5] or 0) * 60 + int(time[6] or 0)
    minute = int(time[1]) * 60 + int(time[2]) + (offset if time[4] == "-" else -offset)
    return minute % _MINUTES_A_DAY == _MINUTES_A_DAY - 1


def _is_date_time(text: str) -> bool:
    return _is_date(text[:10]) and text[10:11] in ("T", "t") and _is_time(text[11:])


def _is_duration(text: str) -> bool:
    return _matches(_DURATION, text) and not text.endswith(("P", "T"))


def _is_ip(address: Callable[[str], object], text: str) -> bool:
    try:
        address(text)
    except ValueError:
        return False
    return "%" not in text


_is_ipv4 = partial(_is_ip, ipaddress.IPv4Address)
_is_ipv6 = partial(_is_ip, ipaddress.IPv6Address)


def _is_hostname(text: str) -> bool:
    label = r"[[:alnum:]](?:[[:alnum:]-]{0,61}[[:alnum:]])?"
    return len(text) <= 253 and _matches(rf"{label}(?:\.{label})*", text)


def _is_idn_hostname(text: str) -> bool:
    label = r"[\pL\pN](?:[\pL\pM\pN-]*[\pL\pM\pN])?"
    try:
        return len(text) <= 253 and _matches(rf"{label}(?:\.{label})*", text) and len(text.encode("idna")) <= 253
    except UnicodeError:
        return False


def _is_email(text: str, *, any_script: bool = False) -> bool:
    """RFC 5321's mailbox, and RFC 6531's for any script."""
    more = _BEYOND_ASCII if any_script else ""
    atom = rf"[\w!#$%&'*+/=?^`{{|}}~{more}-]+"
    local, _, domain = text.rpartition("@")
    if not _matches(rf'{atom}(?:\.{atom})*|"(?:[ !#-\[\]-~{more}]|\\[ -~])*"', local):
        return False
    if domain.startswith("[") and domain.endswith("]"):
        return _is_ipv6(domain[6:-1]) if domain.startswith("[IPv6:") else _is_ipv4(domain[1:-1])
    return _is_idn_hostname(domain) if any_script else _is_hostname(domain)


def _is_uri(text: str, *, any_script: bool = False, relative: bool = False) -> bool:
    def one_of(signs: str) -> str:
        return rf"(?:[\w.~!$&'()*+,;={_BEYOND_ASCII if any_script else ''}{signs}-]|%[0-9A-Fa-f]{{2}})"

    authority = rf"//(?:{one_of(':')}*@)?(?:\[[^\]]+\]|{one_of('')}*)(?::\d*)?"
    segments = rf"(?:/{one_of(':@')}*)*"
    paths = rf"{authority}{segments}|/(?:{one_of(':@')}+{segments})?|"
    start = rf"[[:alpha:]][[:alnum:]+.-]*:(?:{paths}|{one_of(':@')}+{segments})"
    if relative:
        start += rf"|{paths}|{one_of('@')}+{segments}"
    if not _matches(rf"(?:{start})(?:\?{one_of(':@/?')}*)?(?:#{one_of(':@/?')}*)?", text):
        return False
    host = _IP_LITERAL.search(text)
    return host is None or _is_ipv6(host[1]) or _matches(_FUTURE_IP, host[1])


def _is_regex(text: str) -> bool:
    """RE2 parses it, once ECMAScript's look-around, back-references and further escapes are put plainly."""
    if len(text) > MOST_REGEX_CHARACTERS:
        raise Uncheckable(f"A string of the format regex has over {MOST_REGEX_CHARACTERS:,} characters.")
    try:
        compile_once(_ECMA_ONLY.sub(_in_re2, text), most_bytes=2**16)
    except BadPattern as refusal:
        return isinstance(refusal, PatternTooLarge)
    return True


def _in_re2(found: re.Match[str]) -> str:
    if found[1]:
        return "(?:"
    if found[0].startswith(r"\u") and not found[2]:
        return rf"\x{{{found[0][2:]}}}"
    return found[2] or "a"


_STRING_FORMATS: dict[str, Callable[[str], bool]] = {
    "date": _is_date,
    "time": _is_time,
    "date-time": _is_date_time,
    "duration": _is_duration,
    "email": _is_email,
    "idn-email": partial(_is_email, any_script=True),
    "hostname": _is_hostname,
    "idn-hostname": _is_idn_hostname,
    "ipv4": _is_ipv4,
    "ipv6": _is_ipv6,
    "ipvanyaddress": lambda text: _is_ipv4(text) or _is_ipv6(text),
    "uri": _is_uri,
    "url": _is_uri,
    "uri-reference": partial(_is_uri, relative=True),
    "iri": partial(_is_uri, any_script=True),
    "iri-reference": partial(_is_uri, any_script=True, relative=True),
    "uri-template": partial(_matches, _URI_TEMPLATE),
    "uuid": partial(_matches, _UUID.format(version=r"[\da-f]")),
    **{f"uuid{version}": partial(_matches, _UUID.format(version=version)) for version in range(1, 9)},
    "json-pointer": partial(_matches, _POINTER),
    "relative-json-pointer": partial(_matches, rf"(?:0|[1-9]\d*)(?:#|{_POINTER})"),
    "regex": _is_regex,
    "byte": partial(_matches, _BASE64),
    "base64": partial(_matches, _BASE64),
}
_INTEGER_RANGES = {
    **{f"int{bits}": range(-(2 ** (bits - 1)), 2 ** (bits - 1)) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": range(2**bits) for bits in (8, 16, 32, 64)},
}
_HINTS = ("float", "double", "decimal", "binary", "password", "path", "file-path", "directory-path")
"""OpenAPI and pydantic write these to say how a value is stored or shown. Any value has them."""

FORMATS = frozenset([*_STRING_FORMATS, *_INTEGER_RANGES, *_HINTS])
_BY_LETTERS = {_letters(name): name for name in FORMATS}
