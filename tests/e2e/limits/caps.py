"""Caps on a process that the kernel enforces. They count processor time, so a busy machine changes no result."""

import math
import re
import resource
from pathlib import Path

import psutil

MIB = 1024 * 1024
MORE_MEMORY, SECONDS = 768 * MIB, 10


def cap_memory(pid, more=MORE_MEMORY):
    """An allocation fails once the process has that much more than now."""
    _cap(pid, resource.RLIMIT_DATA, psutil.Process(pid).memory_info().data + more)


def cap_time(pid, seconds=SECONDS):
    """SIGXCPU ends the process once it has computed for that long from now, rounded up."""
    _cap(pid, resource.RLIMIT_CORE, 0)
    _cap(pid, resource.RLIMIT_CPU, math.ceil(seconds_of(pid) + seconds))


def seconds_of(pid):
    times = psutil.Process(pid).cpu_times()
    return times.user + times.system


def peak_of(pid):
    """The most that it has had resident, in MiB."""
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 1024


def _cap(pid, kind, most):
    resource.prlimit(pid, kind, (most, resource.prlimit(pid, kind)[1]))
