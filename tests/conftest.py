import itertools

import pytest


@pytest.fixture
def write(tmp_path):
    """Writes a file. In text, | is a line end."""
    numbers = itertools.count()

    def write(content, name=None):
        path = tmp_path / (name or f"data{next(numbers)}.txt")
        is_text = isinstance(content, str)
        path.write_bytes(content.replace("|", "\n").encode() + b"\n" if is_text else content)
        return path

    return write


@pytest.fixture
def model(tmp_path):
    return tmp_path / "model.json"
