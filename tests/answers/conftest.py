import json
import sys
from types import SimpleNamespace

import pytest

from benchhouse.cli.app import main


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs the command line in this process."""
    monkeypatch.delenv("BENCHHOUSE_WAREHOUSE", raising=False)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["benchhouse", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        assert ended.value.code == status, out + err
        return SimpleNamespace(out=out, err=err, rows=json.loads(out) if "json" in arguments else None)

    return run
