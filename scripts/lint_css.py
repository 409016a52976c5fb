"""Checks a folder's style sheets: syntax, repeated properties, and unknown or unused names."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tinycss2

TIDY = {"skip_comments": True, "skip_whitespace": True}


def faults_in(nodes: list[Any]) -> Iterator[str]:
    properties = set()
    for node in nodes:
        if node.type == "error":
            yield f"line {node.source_line}: {node.message}"
        elif node.type == "declaration":
            if node.name in properties or any(token == ":" for token in node.value):
                yield f"line {node.source_line}: {node.name} is repeated, or lacks its semicolon"
            properties.add(node.name)
        elif node.content is not None:
            yield from faults_in(tinycss2.parse_blocks_contents(node.content, **TIDY))


def faults_of(sheet: str, scripts: str) -> Iterator[str]:
    yield from faults_in(tinycss2.parse_stylesheet(sheet, **TIDY))
    for variable in set(re.findall(r"var\((--[\w-]+)\)", sheet)):
        if f"{variable}:" not in sheet:
            yield f"{variable} is never set"
    for name in set(re.findall(r"\.([a-z][\w-]*)", sheet)):
        if not re.search(rf"\b{name}\b", scripts):
            yield f"the class {name} is never used"


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    scripts = "".join(path.read_text() for path in folder.glob("*.js"))
    faults = [
        f"{path}: {fault}"
        for path in folder.glob("*.css")
        for fault in faults_of(path.read_text(), scripts)
    ]
    sys.exit("\n".join(faults) or 0)
