"""Imports a function from a suite's folder, also where another suite's folder has modules of the same names."""

import importlib
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

from runjury.functions.tracebacks import summary_of, traceback_of
from runjury_base.field_errors import suggest

_importing = threading.RLock()
_folders: set[Path] = set()
"""Of the suites so far."""
_added: set[Path] = set()
"""Those that are on the path only for their suite's sake."""
_aside: dict[tuple[Path, str], dict[str, ModuleType]] = {}
"""By its folder and name, each package or module that has made way for a namesake, with its submodules."""


def note_suite_folder(folder: Path) -> None:
    """Its modules will make way for other suites' own, whoever has imported them."""
    _folders.add(folder.resolve())


def import_function(reference: str, folder: Path) -> object:
    """Blocks. Raises ValueError, which says why."""
    module_name, _, path = reference.partition(":")
    with _importing:
        _turn_to(folder.resolve())
        found: object = _import(module_name, folder.resolve())
    for name in path.split("."):
        if not hasattr(found, name):
            raise ValueError(f"{module_name} has no {path!r}{suggest(name, dir(found))}")
        found = getattr(found, name)
    return found


@contextmanager
def visiting(folder: Path) -> Iterator[None]:
    """Within the block, names mean the folder's modules. After it, they mean what they did before."""
    folder = folder.resolve()
    with _importing:
        path = list(sys.path)
        added = set(_added)
        imported = set(sys.modules)
        displaced = _turn_to(folder)
    try:
        yield
    finally:
        with _importing:
            others = _folders - {folder}
            for top in _top_names() - imported:
                if any(_would_replace(other, top) for other in others) and folder in _homes(top):
                    _put_aside(folder, top)
            for home, top in displaced:
                _put_aside(folder, top)
                sys.modules.update(_aside.pop((home, top), {}))
            sys.path[:] = [*(entry for entry in sys.path if entry not in (*path, str(folder))), *path]
            _added.intersection_update(added)


def _turn_to(folder: Path) -> list[tuple[Path, str]]:
    """Puts the folder first on the path, and its modules in the place of other suites' namesakes, which it returns."""
    importlib.invalidate_caches()
    _folders.add(folder)
    if not _is_on_the_path(folder):
        _added.add(folder)
    sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]
    displaced = list(_namesakes_of(folder))
    for home, top in displaced:
        _put_aside(home, top)
    for home, top in list(_aside):
        if home == folder and top not in sys.modules:
            sys.modules.update(_aside.pop((home, top)))
    return displaced


def _namesakes_of(folder: Path) -> Iterator[tuple[Path, str]]:
    others = _folders - {folder}
    for top in _top_names() if others else ():
        if _would_replace(folder, top) and (homes := others & _homes(top)):
            yield min(homes), top


def _would_replace(folder: Path, top: str) -> bool:
    """A folder without `__init__.py` is a package only if nothing else has its name."""
    return _is_in(folder, top) or ((folder / top).is_dir() and _home(top) is None)


def _top_names() -> set[str]:
    return {name for name in list(sys.modules) if "." not in name} - {"__main__"}


def _homes(top: str) -> set[Path | None]:
    return set(map(_home, _family_of(top)))


def _put_aside(home: Path, top: str) -> None:
    if family := {name: sys.modules.pop(name) for name in _family_of(top)}:
        _aside[home, top] = family


def _family_of(top: str) -> list[str]:
    return [name for name in list(sys.modules) if name.partition(".")[0] == top]


def _import(name: str, folder: Path) -> ModuleType:
    # Importing the script that is running would run it again.
    script = sys.modules["__main__"]
    if (file := getattr(script, "__file__", None)) and Path(file).resolve() == folder / f"{name}.py":
        return script
    top = name.partition(".")[0]
    if top in sys.modules and _is_in(folder, top) and _home(top) != folder:
        raise ValueError(f"{top} in {folder} has the name of a module that is in use, {sys.modules[top]}; rename it")
    try:
        module = importlib.import_module(name)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            raise _missing(str(error.name), folder) from None
        raise ValueError(f"importing {name} raised {summary_of(error)}{traceback_of(error)}") from None
    if _is_only_anothers(name, folder):
        raise _missing(top, folder)
    return module


def _missing(name: str, folder: Path) -> ValueError:
    return ValueError(f"there is no module {name} in {folder}, nor among the installed ones")


def _is_on_the_path(folder: Path) -> bool:
    return any(Path(entry).resolve() == folder for entry in sys.path)


def _is_in(folder: Path, name: str) -> bool:
    spec = PathFinder.find_spec(name, [str(folder)])
    return spec is not None and spec.origin is not None


def _is_only_anothers(name: str, folder: Path) -> bool:
    """Whether the module is at hand only because another suite lies beside it, and is not installed."""
    if (home := _home(name)) is None or home == folder or home not in _folders:
        return False
    if _is_on_the_path(home) and home not in _added:
        return False
    # An editable installation may have a finder in the place of an entry on the path.
    finders = (one for one in sys.meta_path if "editable" in getattr(one, "__module__", ""))
    return not any(one.find_spec(name.partition(".")[0], None) for one in finders)


def _home(name: str) -> Path | None:
    """The folder from which a module was imported."""
    module = sys.modules.get(name)
    # Not `getattr`, which would wake a module that loads lazily.
    fields = object.__getattribute__(module, "__dict__") if isinstance(module, ModuleType) else {}
    if not isinstance(file := fields.get("__file__"), str):
        return None
    depth = name.count(".") + ("__path__" in fields)
    return Path(*Path(file).parts[: -1 - depth]).resolve()
