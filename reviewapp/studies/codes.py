"""The codes that stand in for identities."""

import re

GROUP_CODE = r"G-[0-9]{4,9}"
TURN_CODE = r"B-[0-9]{1,18}"
CANDIDATE_CODE = r"C-[0-9]{2,3}"


def group_code(number: int) -> str:
    return f"G-{number:04d}"


def candidate_code(number: int) -> str:
    return f"C-{number:02d}"


def candidate_number(code: str) -> int:
    return int(code.removeprefix("C-"))


def candidate_codes(size: int) -> list[str]:
    return [candidate_code(number) for number in range(1, size + 1)]


def group_number(code: str) -> int:
    """0, which no group has, for anything that is not a group's code."""
    return int(code[2:]) if re.fullmatch(GROUP_CODE, code) else 0


def turn_code(number: int) -> str:
    return f"B-{number}"


def turn_number(code: str) -> int:
    """0, which no turn has, for anything that is not a turn's code."""
    return int(code[2:]) if re.fullmatch(TURN_CODE, code) else 0
