"""Input of any size, as bytes. `MARK` is in whatever would be stored of it."""

import gzip
import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

from tests.e2e.limits.caps import MIB

MARK = "only-if-stored"
_HERE = "<here>"


def around(document, inner):
    """The document as JSON, with these bytes in the place of its `...`."""
    return json.dumps(document, default=lambda _: _HERE).encode().replace(f'"{_HERE}"'.encode(), inner)


def many(item, count):
    written = json.dumps(item, separators=(",", ":")).encode()
    return b"[" + (written + b",") * (count - 1) + written + b"]"


def text(length):
    return b'"' + MARK.encode().ljust(length, b"a") + b'"'


def nested(levels):
    return b"[" * levels + b"]" * levels


def in_pieces(document, size):
    """Padded to that size, and sent with no length."""
    written = json.dumps(document).encode()
    yield written
    for sent in range(len(written), size, MIB):
        yield b" " * min(MIB, size - sent)


def gzipped(document, size):
    """Padded to that size before it is compressed."""
    written = json.dumps(document).encode()
    whole, rest = divmod(size - len(written), MIB)
    return gzip.compress(written + b" " * rest) + gzip.compress(b" " * MIB) * whole


def pattern_of(instructions):
    """RE2 takes one for each letter, and four more."""
    thousands, rest = divmod(instructions - 4, 1000)
    return "a{1000}" * thousands + f"a{{{rest}}}"


def workbook(rows, size=0):
    """A header and these rows of XML, padded so that it unpacks to that size."""
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationships><Relationship Id="r" Type="{office}/%s" Target="%s"/></Relationships>'
    parts = {
        "_rels/.rels": link % ("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link % ("worksheet", "sheet.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{office}"><sheets><sheet name="s" r:id="r"/></sheets></workbook>',
        "xl/sheet.xml": f"<worksheet><sheetData>{row('question')}{rows}</sheetData></worksheet>",
    }
    parts["xl/padding.xml"] = " " * (size - sum(map(len, parts.values())))
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def row(cell):
    return f'<row><c t="inlineStr"><is><t>{cell}</t></is></c></row>'


def field(number, content):
    """Of a protobuf message."""
    length, left = bytearray(), len(content)
    while left > 0x7F:
        length.append(left & 0x7F | 0x80)
        left >>= 7
    return bytes([number << 3 | 2, *length, left]) + content


def span(number=1, attribute=b""):
    pair = field(9, field(1, b"gen_ai.input.messages") + field(2, attribute)) if attribute else b""
    return field(2, field(1, b"t" * 16) + field(2, number.to_bytes(8)) + pair)


def export(spans):
    return field(1, field(2, spans))


def arrays(levels):
    value = field(1, MARK.encode())
    for _ in range(levels):
        value = field(5, field(1, value))
    return value
