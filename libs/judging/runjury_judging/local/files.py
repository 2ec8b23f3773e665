"""Finds the files of a local model: in a folder, in the hub's cache, or on the hub."""

import logging
from pathlib import Path

log = logging.getLogger(__name__)

WEIGHTS = "model.safetensors"


def model_file(model: str, name: str) -> Path:
    """May download. A file that is already in the cache costs no call, so a model never changes under its users."""
    if path := _on_disk(model, name):
        return path
    from huggingface_hub import hf_hub_download

    if name == WEIGHTS:
        log.warning("Downloading the local model %s. This happens once.", model)
    return Path(hf_hub_download(model, name))


def is_at_hand(model: str) -> bool:
    """Whether using the model needs no download. Makes no call. Needs the extra."""
    try:
        return _on_disk(model, WEIGHTS) is not None
    except ValueError:
        return False


def _on_disk(model: str, name: str) -> Path | None:
    folder = Path(model).expanduser()
    if model.startswith(("/", ".", "~")) or folder.is_dir():
        return folder / name
    from huggingface_hub import try_to_load_from_cache

    cached = try_to_load_from_cache(model, name)
    return Path(cached) if isinstance(cached, str) else None
