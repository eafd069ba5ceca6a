"""Read a date and a time as an LMS writes it, in its user's language, or as a spreadsheet does."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time
from functools import cache

from partition_grader.lms.names import words

LANGUAGES = "en de fr es it pt nl ca sv nb da fi pl cs sk sl hr hu ro el tr ru uk he ar id et lt lv"

_CLOCK = re.compile(
    r"(?<![\d.])(\d{1,2})(?::|\.| ?h ?)(\d\d)(?:[:.](\d\d))?\s*(?:([ap])\.?\s?m\b)?(?![\d.]\d)",
    re.IGNORECASE,
)

_HALVES = {"上午": "a", "下午": "p", "午前": "a", "午後": "p", "오전": "a", "오후": "p"}


def read_date(text: str) -> datetime:
    """Raises ValueError, with the cause, unless the text can mean only one moment."""
    text = text.strip()
    if re.match(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d", text) and not text.lower().endswith("m"):
        return datetime.fromisoformat(re.sub(r" ?UTC$", "Z", text).replace(" +", "+"))
    clocks = list(_CLOCK.finditer(text))
    if not clocks:
        raise ValueError("it has no time of day")
    clock = clocks[-1]
    if re.search(r"[+-]\d|UTC|GMT|\b[A-Z]{1,3}T\b", text[clock.end() :]):
        raise ValueError("its time zone can be read only after a date like 2027-03-25")
    days = set(_days(f"{text[: clock.start()]} {text[clock.end() :]}"))
    if len(days) != 1:
        raise ValueError("day and month could be either way round" if days else "it is not a date")
    hour, minute, second, half = clock.groups()
    half = half or next((_HALVES[word] for word in _HALVES if word in text), None)
    hours = int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour)
    return datetime.combine(days.pop(), time(hours, int(minute), int(second or 0)))


def _days(text: str) -> Iterator[date]:
    numbers = [int(n) for n in re.findall(r"\d+", text)]
    readings: list[tuple[int, int, int]] = []
    if len(numbers) == 3:
        a, b, c = numbers
        day_first = bool(re.search(r"\d\.\s?\d", text))
        readings = [(a, b, c)] if a > 31 else [(c, b, a)] if day_first else [(c, b, a), (c, a, b)]
    elif len(numbers) == 2:
        day, year = numbers if numbers[0] <= 31 else reversed(numbers)
        readings = [(year, month, day) for month in _months(set(words(text)))]
    for year, month, day in readings:
        try:
            yield date(year + 2000 * (year < 100), month, day)
        except (ValueError, OverflowError):
            continue


def _months(said: set[str]) -> set[int]:
    """The weekday tells the language, which matters: "listopad" is October or November."""
    months: set[int] = set()
    for language in LANGUAGES.split():
        names, weekdays = _calendar(language)
        found = {names[word] for word in said if word in names}
        if found and said & weekdays:
            return found
        months |= found
    return months


@cache
def _calendar(language: str) -> tuple[dict[str, int], set[str]]:
    from babel import Locale

    locale = Locale(language)
    forms = [(c, w) for c in ("format", "stand-alone") for w in ("wide", "abbreviated")]
    months = {words(name)[-1]: n for c, w in forms for n, name in locale.months[c][w].items()}
    weekdays = {word for name in locale.days["format"]["wide"].values() for word in words(name)}
    return months, weekdays
