import os
import shutil
from functools import partial

import pytest

from tests.deploy.containers import Containers
from tests.deploy.image.base import base_image
from tests.deploy.image.build import IN_THE_IMAGE, built
from tests.deploy.image.sandbox import ImageContainers


@pytest.fixture(scope="session")
def image():
    assert all(map(shutil.which, ["buildah", "bwrap"])), "On Debian: apt-get install buildah bubblewrap mmdebstrap"
    assert os.geteuid() == 0, "It takes root to mount the image, and to become its user."
    with built(base_image(os.environ.get("RUNJURY_TEST_BASE"))) as mounted:
        yield mounted


@pytest.fixture(scope="module", params=["processes", IN_THE_IMAGE])
def runtime(request):
    """What runs a manifest's containers."""
    if request.param == "processes":
        return Containers
    return partial(ImageContainers, request.getfixturevalue("image"))
