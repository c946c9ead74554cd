import pytest
from places import BUILD, run


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installed copy, moved afterwards, since no file may know where it is."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "my tools")
