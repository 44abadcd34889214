import pytest

from gawp.cli._app import run


@pytest.fixture
def gawp(capsys):
    """Runs a command line in this process, and gives its exit status, stdout and stderr."""

    def run_command(*arguments):
        return run(list(map(str, arguments))), *capsys.readouterr()

    return run_command
