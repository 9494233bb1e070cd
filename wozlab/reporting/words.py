"""Numbers in words, for the terminal and for the report."""


def count(total: int, noun: str) -> str:
    return f"{total:,} {noun}{'' if total == 1 else 's'}"


def count_dialogues(total: int, simulated: bool) -> str:
    return count(total, "simulated dialogue" if simulated else "dialogue")


def number(value: float | None, digits: int = 2) -> str:
    return "-" if value is None else f"{value:z.{digits}f}"


def share(value: float | None) -> str:
    return "-" if value is None else f"{value:.1%}"


def with_interval(mean: float, low: float | None, high: float | None, form: str = ".2f") -> str:
    return f"{mean:{form}}" + ("" if low is None else f" [{low:{form}}, {high:{form}}]")
