import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("scripts")


@pytest.fixture(autouse=True)
def _sandbox(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("WARPWATCH_", "GITHUB_", "GITLAB_", "CI_", "SLURM_")):
            monkeypatch.delenv(name)
