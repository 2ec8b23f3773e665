"""The files that a suite names. They travel inside its document, so that applying stays all or nothing."""

import base64
from pathlib import Path
from typing import Any

from runjury.suite.errors import UnreadableFile
from runjury_base.limits import Limits
from runjury_base.problems import FieldError


def attach_files(document: dict[str, Any], folder: Path, limits: Limits) -> list[FieldError]:
    """Give each test set that names a file its `content`. Returns an error for each file that cannot be sent."""
    errors = []
    evaluations, size = document.get("evaluations"), 0
    for position, evaluation in enumerate(evaluations if isinstance(evaluations, list) else ()):
        match evaluation:
            case {"test_set": {"file": str(name)} as test_set} if "content" not in test_set:
                try:
                    content = base64.b64encode(read_bounded(folder / name, limits))
                    if (size := size + len(content)) > limits.max_body_bytes:
                        most = limits.describe("max_body_bytes", "bytes")
                        raise UnreadableFile(
                            None, f"in base64, the suite's files are past {most}; use `runjury import`"
                        )
                    test_set["content"] = content.decode()
                except UnreadableFile as error:
                    errors.append(FieldError.at(["evaluations", position, "test_set", "file"], f"{name}: {error}"))
    return errors


def read_bounded(path: Path, limits: Limits, wanted: str = "file") -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.max_body_bytes + 1)
    except IsADirectoryError:
        raise UnreadableFile(None, f"this is a folder; name the {wanted} in it") from None
    except OSError as error:
        raise UnreadableFile(None, f"cannot be read: {error.strerror}") from None
    except ValueError:
        raise UnreadableFile(None, "cannot be read: no file can have this name") from None
    if len(data) > limits.max_body_bytes:
        raise UnreadableFile(None, f"the file is past {limits.describe('max_body_bytes', 'bytes')}")
    return data
