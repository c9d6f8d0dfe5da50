import pytest

from support import write
from support.tables import Tables


@pytest.fixture(scope="module")
def built(request, tmp_path_factory):
    """The tables of the test module's FILES, built once. Tests must not change them."""
    folder = write(tmp_path_factory.mktemp("files"), request.module.FILES)
    return Tables(tmp_path_factory.mktemp("warehouse")).build(folder)
