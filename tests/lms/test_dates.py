from datetime import UTC, datetime

import pytest
from babel.dates import format_datetime

from partition_grader.lms.dates import LANGUAGES, read_date


@pytest.mark.parametrize(
    "text",
    [
        "Tuesday, 2 November 2027, 5:07 PM",
        "Tuesday, November 2, 2027, 5:07\u202fp.m.",
        "Nov 2, 2027 at 5:07pm",
        "Dienstag, 2. November 2027, 17:07",
        "mardi 2 novembre 2027, 17:07",
        "martes, 2 de noviembre de 2027, 17:07",
        "terça-feira, 2 nov. 2027, 17:07",
        "tiistai, 2. marraskuuta 2027, 17.07",
        "wtorek, 2 listopada 2027, 17:07",
        "utorak, 2. studenoga 2027., 17:07",
        "вторник, 2 ноября 2027, 17:07",
        "2027年 11月 2日(火曜日) 17:07",
        "2027年11月2日 星期二 下午5:07",
        "02.11.2027 17:07",
        "2027-11-02 17:07:00",
        "2027-11-02 05:07 PM",
        "2027/11/02 17:07",
    ],
)
def test_one_moment_in_many_spellings(text):
    assert read_date(text) == datetime(2027, 11, 2, 17, 7)


@pytest.mark.parametrize(
    "text", ["2027-11-02T17:07:00Z", "2027-11-02 12:07:00 -0500", "2027-11-02 17:07 UTC"]
)
def test_a_stated_zone(text):
    assert read_date(text) == datetime(2027, 11, 2, 17, 7, tzinfo=UTC)


@pytest.mark.parametrize("language", LANGUAGES.split())
def test_every_month_in_moodles_long_form(language):
    times = [datetime(2027, month, 2 + month, 17, 7) for month in range(1, 13)]
    texts = [format_datetime(t, "EEEE, d MMMM y, HH:mm", locale=language) for t in times]
    assert list(map(read_date, texts)) == times


def test_midnight_and_a_day_that_can_be_no_month():
    assert read_date("3/25/27 12:30 AM") == read_date("25/03/2027 0:30")


@pytest.mark.parametrize(
    "text, cause",
    [
        ("2/11/2027 17:07", "either way"),
        ("2 listopada 2027, 17:07", "either way"),
        ("2 November 2027", "no time"),
        ("02.11.2027", "no time"),
        ("31 February 2027, 17:07", "not a date"),
        ("2 November 2027, 17:07 EST", "time zone"),
    ],
)
def test_what_is_unclear_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_date(text)
