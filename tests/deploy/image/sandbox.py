"""Runs the image as the chart and the compose file ask, with bubblewrap: `buildah run` has no read-only root."""

import subprocess
from contextlib import suppress

import psutil

from tests.deploy.containers import Containers
from tests.support.deployments import free_ports


def in_image(image, *arguments, entrypoint=None, user=None, variables=None, network=False, read_only=True):
    """The command that runs it as the first process. What is not given comes from the image's own configuration."""
    config = image.config
    environment = dict(pair.split("=", 1) for pair in config["Env"]) | (variables or {})
    uid, gid = (user or config["User"]).split(":")
    return [
        *["bwrap", "--ro-bind" if read_only else "--bind", image.root, "/"],
        *["--proc", "/proc", "--dev", "/dev", "--perms", "1777", "--tmpfs", "/tmp", "--chdir", config["WorkingDir"]],
        *["--unshare-pid", "--as-pid-1", *([] if network else ["--unshare-net"])],
        *["--clearenv", *(word for pair in environment.items() for word in ("--setenv", *pair))],
        *["setpriv", f"--reuid={uid}", f"--regid={gid}", "--clear-groups", "--bounding-set=-all"],
        *(entrypoint or config["Entrypoint"]),
        *arguments,
    ]


class Sandbox(subprocess.Popen):
    """Runs a command from `in_image`. Signals go to the first process inside, which bubblewrap has no right to end."""

    def inside(self):
        return psutil.Process(self.pid).children() if self.poll() is None else []

    def send_signal(self, how):
        with suppress(psutil.NoSuchProcess):
            for process in self.inside():
                process.send_signal(how)


class ImageContainers(Containers):
    """They share the machine's network, and so listen on loopback as plain processes would."""

    def __init__(self, image, folder, described):
        super().__init__(folder, described)
        self._image = image

    def pid_of(self, name):
        [first] = self._processes[name].inside()
        return first.pid

    def python(self):
        return in_image(self._image, entrypoint=["python"], network=True)

    def _launch(self, arguments, environment, log):
        # Deployments that run side by side cannot all have gRPC's usual port.
        variables = {"RUNJURY_GRPC_PORT": str(*free_ports(1))} | environment
        command = in_image(self._image, *arguments, variables=variables, network=True)
        return Sandbox(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
