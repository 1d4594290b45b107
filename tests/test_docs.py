"""The docs' examples run: each `python` block, and each `$` line of a `console` block."""

import re
import shlex
import shutil

import pytest

import hypotaxis
from hypotaxis.cli import app
from tests.support import ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_resolve(page, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if language == "python":
            exec(block, {})
        elif language == "json":
            (tmp_path / "example.json").write_text(block, encoding="utf-8")
            assert hypotaxis.read("example.json").has_tree
        elif language == "console":
            for typed, command in re.findall(r'^\$ (?:echo "(.*)" \| )?hypotaxis (.*)', block, re.MULTILINE):
                assert not exit_status(shlex.split(command), typed), command
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).exists(), link


def exit_status(arguments, typed):
    """Only a command that reads standard input needs a process of its own."""
    return run(*arguments, stdin=typed).returncode if typed else app(arguments, standalone_mode=False)
