"""Reads the manual's Markdown: its blocks, commands, code spans, links and anchors."""

import re
import shlex
import textwrap
from dataclasses import dataclass
from pathlib import Path

import yaml

from helpers import ROOT

FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
SPAN = re.compile(r"(`+)(.+?)\1(?!`)", re.DOTALL)


@dataclass(frozen=True)
class Page:
    path: Path

    def __str__(self):
        return str(self.path.relative_to(ROOT))

    @property
    def prose(self):
        return FENCED.sub("", self.path.read_text())

    def blocks(self, *languages):
        fenced = FENCED.findall(self.path.read_text())
        return [textwrap.dedent(text) for language, text in fenced if language in languages]

    @property
    def commands(self):
        """The lines of shell blocks, those after a prompt, and a workflow's `run` steps."""
        scripts = self.blocks("sh", "bash", "shell")
        for transcript in self.blocks("", "text", "console"):
            scripts += re.findall(r"^\$ (.+)", transcript, re.MULTILINE)
        for workflow in self.blocks("yaml"):
            scripts += run_steps(yaml.safe_load(workflow))
        lines = re.sub(r"\s*\\\n\s*", " ", "\n".join(scripts)).splitlines()
        return [command for line in lines if (command := without_comment(line))]

    @property
    def spans(self):
        return spans_in(self.prose)

    @property
    def flag_table_spans(self):
        """Those in the first column of each table of flags."""
        tables = re.findall(r"^\| Flag \|.*\n((?:\|.*\n)+)", self.prose, re.MULTILINE)
        cells = re.findall(r"^\| (.*?) \|", "".join(tables), re.MULTILINE)
        return [span for cell in cells for span in spans_in(cell)]

    @property
    def relative_links(self):
        targets = re.findall(r"\]\(([^)\s]+)\)", SPAN.sub("", self.prose))
        return [target for target in targets if "://" not in target]

    @property
    def anchors(self):
        """As GitHub makes them."""
        headings = re.findall(r"^#+ (.+)", self.prose, re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def spans_in(text):
    return [" ".join(span.split()) for _, span in SPAN.findall(text)]


def run_steps(node):
    if isinstance(node, dict) and isinstance(node.get("run"), str):
        return [node["run"]]
    if isinstance(node, dict | list):
        children = node.values() if isinstance(node, dict) else node
        return [step for child in children for step in run_steps(child)]
    return []


def without_comment(line):
    return re.match(r"""(?:'[^']*'|"[^"]*"|(?<=\S)#|[^#])*""", line)[0].strip()


def words_of(command):
    """Up to a pipe or the next command."""
    return shlex.split(re.split(r" (?:\||&&|;) ", command)[0])


README = Page(ROOT / "README.md")
PAGES = [README, *map(Page, sorted(ROOT.glob("docs/*.md")))]
