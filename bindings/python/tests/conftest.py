"""The tests run on installed packages. .ci/bindings builds them, and names the rest in the environment."""

import os
from pathlib import Path

import pytest


@pytest.fixture
def root():
    return Path(__file__).parents[3]


@pytest.fixture
def tools():
    return os.environ["PLYFORGE_TOOLS"]


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
