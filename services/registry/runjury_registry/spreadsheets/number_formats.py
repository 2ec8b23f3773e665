"""A workbook's numbers and dates as text, the way their format shows them to a reader of English."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

# ECMA-376 part 1, 18.8.30. Those left out depend on the reader's locale.
BUILT_IN = {
    1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy",
    18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)",
    39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)", 45: "mm:ss", 46: "[h]:mm:ss",
}  # fmt: skip

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|am/pm|general|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL)
_DIGITS = ("0", "#", "?")
_UNFOLLOWED = re.compile(r"[/Ee]|\[[<>=]")
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)


def formatted(value: object, code: str | None) -> str:
    """Without a format that can be followed, a number is written plainly and a date as in ISO 8601."""
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            # A spreadsheet keeps 15 digits, which hides the noise of binary fractions.
            number = Decimal(f"{value:.15g}")
            return (code and number.is_finite() and _number(number, _sections(code))) or f"{number:f}"
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            text = f"{'-' if value.days < 0 else ''}{minutes // 60}:{minutes % 60:02}"
            return f"{text}:{seconds:02}" if seconds or "s" in (code or "s") else text
        case date() | time() if code and not code.startswith(("[$-F", "[$-x-sys")):
            return _moment(value, _sections(code)[0]) or str(value)
    return str(value)


def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:255]):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')


def _number(number: Decimal, sections: list[list[str]]) -> str | None:
    # Sections are for positive numbers, negative ones and zero. One with `@` is for text.
    sections = [tokens for tokens in sections if "@" not in tokens]
    # Fractions, exponents, conditions and scaling by thousands are not followed.
    if not sections or any(_UNFOLLOWED.match(token) for tokens in sections for token in tokens):
        return None
    own_sign = number < 0 and len(sections) > 1
    tokens = sections[2 if not number and len(sections) > 2 else own_sign]
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return _worded(abs(number) if own_sign else number, tokens)
    if tokens[places[-1] + 1 :][:1] == [","]:
        return None
    point = tokens.index(".") if "." in tokens else places[-1] + 1
    decimals = [tokens[at] for at in places if at > point]
    rounded = _ROUNDING.quantize(abs(number) * 100 ** tokens.count("%"), Decimal(1).scaleb(-len(decimals)))
    whole, _, fraction = f"{rounded:f}".partition(".")
    whole = whole.lstrip("0").zfill(tokens[:point].count("0"))
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")

    pieces = ["" if token in (*_DIGITS, ",", ".") else _literal(token) for token in tokens]
    slots = [at for at in places if at < point] or [point]
    if "," in tokens[slots[0] : point] and whole:
        whole = f"{int(whole):,}"
        slots = slots[:1]
    for at in reversed(slots[1:]):
        pieces[at] = whole[-1:]
        whole = whole[:-1]
    pieces[slots[0]] = whole
    if fraction:
        pieces[point] += f".{fraction}"
    return ("-" if number < 0 and rounded and not own_sign else "") + "".join(pieces).strip()


def _worded(number: Decimal, tokens: list[str]) -> str:
    """A format without digits, such as `General" days"` or `"Yes"`."""
    return "".join(f"{number:f}" if token.lower() == "general" else _literal(token) for token in tokens).strip()


def _moment(value: date | time, tokens: list[str]) -> str | None:
    if isinstance(value, time):
        value = datetime.combine(date(1900, 1, 1), value)
    at = value if isinstance(value, datetime) else datetime.combine(value, time())
    codes = [token.lower() for token in tokens]
    # Parts of a second, eras, `A/P` and a month's initial are not followed.
    if not {"0", "e", "a", "yyy", "mmmmm"}.isdisjoint(codes):
        return None
    units = [(position, code[0]) for position, code in enumerate(codes) if code[0] in "ymdhs"]
    # An `m` is a minute after hours or before seconds, and otherwise a month.
    minutes = {
        position
        for index, (position, unit) in enumerate(units)
        if unit == "m" and ((index and units[index - 1][1] == "h") or "s" in [u for _, u in units[index + 1 :][:1]])
    }
    hour = (at.hour % 12 or 12) if "am/pm" in codes else at.hour
    names = {"am/pm": "%p", "y": "%y", "yy": "%y", "yyyy": "%Y", "mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A"}
    pieces = []
    for position, (token, code) in enumerate(zip(tokens, codes, strict=True)):
        numbers = {"d": at.day, "m": at.minute if position in minutes else at.month, "h": hour, "s": at.second}
        if code in names:
            pieces.append(at.strftime(names[code]))
        elif code[0] in numbers:
            pieces.append(str(numbers[code[0]]).zfill(min(len(code), 2)))
        else:
            pieces.append(_literal(token))
    return "".join(pieces)
