"""A program that imports Runjury once, and then becomes the `runjury` command as often as it is asked.

Its standard input is a socket, over which `processes.py` sends a channel and the two outputs of each command.
"""

import gc
import json
import os
import pkgutil
import socket
import sys
import tempfile
from contextlib import suppress
from importlib import import_module

from pydantic import BaseModel

from runjury_cli.main import main
from runjury_kit.service import SERVICES

PACKAGES = ["runjury", *(f"runjury_{name}" for name in ("cli", "kit", "embedded", "console", *SERVICES))]


def preload():
    for package in PACKAGES:
        for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
            # A module that cannot be imported fails again, and visibly, in the command that needs it.
            with suppress(Exception):
                if not module.name.endswith((".env", ".__main__")):
                    import_module(module.name)
    for model in set(_below(BaseModel)):
        if model.__module__.startswith("runjury"):
            model.model_rebuild(raise_errors=False)


def _below(model):
    for child in model.__subclasses__():
        yield child
        yield from _below(child)


def fork_on_request(requests):
    """Returns only in a new process, with the descriptors that were sent for it."""
    while descriptors := socket.recv_fds(requests, 1, 3)[1]:
        if not os.fork():
            requests.close()
            return descriptors
        for descriptor in descriptors:
            os.close(descriptor)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    os._exit(0)


def become_the_command(channel, out, err):
    """Returns only in the command's process. Its parent stays to report how it ends, even if by a signal."""
    with socket.socket(fileno=channel) as talk, talk.makefile() as lines:
        asked = json.loads(lines.readline())
        if pid := os.fork():
            with suppress(OSError):
                talk.sendall(b"%d\n" % pid)
                talk.sendall(b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
            os._exit(0)
    for standard, descriptor in enumerate([os.open(os.devnull, os.O_RDONLY), out, err]):
        os.dup2(descriptor, standard)
        os.close(descriptor)
    os.chdir(asked["folder"])
    os.environ.clear()
    os.environ.update(asked["environment"])
    sys.argv, tempfile.tempdir = asked["command"], None


if __name__ == "__main__":
    gc.disable()
    preload()
    # Otherwise the collector would touch, and so copy, every page in every process.
    gc.freeze()
    gc.enable()
    become_the_command(*fork_on_request(socket.socket(fileno=os.dup(0))))
    main()
