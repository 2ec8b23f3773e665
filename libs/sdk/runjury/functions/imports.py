"""Imports a function from a suite's folder, also where another suite's folder has modules of the same names."""

import importlib
import sys
import threading
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

from runjury.functions.tracebacks import summary_of, traceback_of
from runjury_base.field_errors import suggest

_importing = threading.RLock()
_folders: list[Path] = []
"""Of the suites so far. The newest comes last."""
_added: set[Path] = set()
"""Those that were not on the path before."""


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


def _turn_to(folder: Path) -> None:
    """Puts the folder first on the path, and forgets the modules of other suites that would stand in for its own."""
    importlib.invalidate_caches()
    if all(Path(entry).resolve() != folder for entry in sys.path):
        _added.add(folder)
    if sys.path[:1] != [str(folder)]:
        sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]
    if _folders[-1:] == [folder]:
        return
    _folders[:] = [*(other for other in _folders if other != folder), folder]
    modules = dict(sys.modules)
    of_others = {name for name, module in modules.items() if "." not in name and _home(module) in _folders[:-1]}
    replaced = {name for name in of_others if _is_in(folder, name, or_as_a_folder=True)}
    for name in modules:
        if name.partition(".")[0] in replaced:
            del sys.modules[name]


def _import(name: str, folder: Path) -> ModuleType:
    # Importing the script that is running would run it again.
    script = sys.modules["__main__"]
    if (file := getattr(script, "__file__", None)) and Path(file).resolve() == folder / f"{name}.py":
        return script
    top = name.partition(".")[0]
    if top in sys.modules and _is_in(folder, top) and _home(sys.modules[top]) != folder:
        raise ValueError(f"{top} in {folder} has the name of a module that is in use, {sys.modules[top]}; rename it")
    try:
        module = importlib.import_module(name)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            raise _missing(str(error.name), folder) from None
        raise ValueError(f"importing {name} raised {summary_of(error)}{traceback_of(error)}") from None
    if _home(sys.modules.get(top)) in _added - {folder}:
        raise _missing(top, folder)
    return module


def _missing(name: str, folder: Path) -> ValueError:
    return ValueError(f"there is no module {name} in {folder}, nor among the installed ones")


def _is_in(folder: Path, name: str, *, or_as_a_folder: bool = False) -> bool:
    """A folder without `__init__.py` is a package only if nothing else has its name."""
    spec = PathFinder.find_spec(name, [str(folder)])
    return spec is not None and (spec.origin is not None or or_as_a_folder)


def _home(module: object) -> Path | None:
    """The folder in which a top-level module or package lies."""
    # Not `getattr`, which would wake a module that loads lazily.
    fields = object.__getattribute__(module, "__dict__") if isinstance(module, ModuleType) else {}
    place = next(iter(fields.get("__path__") or ()), None) or fields.get("__file__")
    return Path(place).parent.resolve() if isinstance(place, str) else None
