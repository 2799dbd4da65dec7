"""Installed outside the checkout, the product needs nothing from it."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import ROOT

UV = Path(sys.executable).with_name("uv")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_clusters_the_web_set(source, reference, tmp_path):
    def call(*command):
        return subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, check=True).stdout

    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        call(UV, "build", "-q", "--wheel", "-o", ".", ROOT)
        [package] = tmp_path.glob("*.whl")
    call(UV, "venv", "-q", "-p", sys.executable)
    call(UV, "pip", "install", "-q", "-p", ".venv", "-c", ROOT / "requirements.txt", package)

    call(".venv/bin/namesakes", "run", reference / "data/web.jsonl.gz")
    (tmp_path / "export.jsonl").write_text(call(".venv/bin/namesakes", "export"))
    score = call(
        sys.executable, reference / "tools/score.py", reference / "data/web.gold.jsonl", "export.jsonl"
    )
    _, _, _, _, _, f, _, _, missing = score.split()
    assert float(f) >= 0.84 and missing == "0"
