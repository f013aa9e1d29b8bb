"""The rubrics that come with the product."""

from functools import cache
from pathlib import Path

from reviewapp.formats.rubric_files import read_rubric
from reviewapp.method.rubric import Rubric

FOLDER = Path(__file__).parent / "starting"
# In the order in which they are offered.
NAMES = (
    "general",
    "chat",
    "summary",
    "code",
    "retrieval",
    "image",
    "video",
    "silent-video",
    "speech",
)


def starting_rubrics() -> dict[str, Rubric]:
    return {name: _read(name) for name in NAMES}


def default_rubric() -> Rubric:
    return _read("general")


@cache
def _read(name: str) -> Rubric:
    if name == "silent-video":
        video = _read("video").model_dump()
        criteria = [each for each in video["criteria"] if each["key"] != "sound"]
        return Rubric.model_validate(video | {"name": "Silent video", "criteria": criteria})
    path = FOLDER / f"{name}.yaml"
    return read_rubric(path.read_bytes(), path.name)
