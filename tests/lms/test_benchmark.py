from benchmarks.lms import measure_class


def test_it_takes_a_class_through_every_step(course):
    assert list(measure_class(course, 6)) == ["unzip", "collect", "export", "report"]
    assert "no shift" in (course.root / "report.html").read_text(encoding="utf-8")
