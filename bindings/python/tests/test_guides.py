import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize("page", ["python", "research", "own-packages"])
def test_the_code_of_a_guide_runs_and_has_the_right_types(root, tools, page):
    if page == "research":
        subprocess.run([tools, "selfplay", "--game", "baghchal", "--games", "3", "--out", "some.games"], check=True)
    Path("guide.py").write_text("\n".join(blocks(root / f"docs/{page}.md", "python")))
    subprocess.run([sys.executable, "guide.py"], check=True, stdin=subprocess.DEVNULL)
    subprocess.run([sys.executable, "-m", "mypy", "--strict", "guide.py"], check=True)


def test_the_guides_agent_plays_a_match(root, tools):
    page = root / "docs/research.md"
    Path("agent.py").write_text(blocks(page, "python")[-1])
    folders = [str(Path(sys.executable).parent), str(Path(tools).parent), os.environ["PATH"]]
    environment = {**os.environ, "PATH": os.pathsep.join(folders)}
    command = blocks(page, "sh")[-1].strip() + " --json"
    summary = subprocess.run(command, shell=True, check=True, env=environment, stdout=subprocess.PIPE, text=True).stdout
    assert "Mine" in summary and not any(engine["forfeits"] for engine in json.loads(summary)["engines"])
