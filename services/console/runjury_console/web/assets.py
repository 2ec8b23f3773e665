"""The style sheet, the script and the icon. The files of each kind in `assets/` are served as one."""

from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Response

Kind = Literal["css", "js", "svg"]
_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
router = APIRouter()


@cache
def _content(kind: Kind) -> str:
    folder = Path(__file__).parents[1] / "assets"
    return "\n".join(file.read_text("utf-8") for file in sorted(folder.glob(f"*.{kind}")))


@cache
def asset_url(kind: Kind) -> str:
    return f"/assets/console.{kind}?v={sha256(_content(kind).encode()).hexdigest()[:12]}"


@router.get("/assets/console.{kind}")
async def asset(kind: Kind, v: str = "") -> Response:
    # During an upgrade, an old replica must not have its content cached under the new one's address.
    lasting = asset_url(kind).endswith(f"={v}")
    caching = "public, max-age=31536000, immutable" if lasting else "no-store"
    return Response(_content(kind), media_type=_TYPES[kind], headers={"cache-control": caching})
