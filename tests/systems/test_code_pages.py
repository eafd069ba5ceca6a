from tests.running import partition_lab


def test_a_saved_log_keeps_names_that_a_windows_code_page_lacks(monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "folder called 李" in partition_lab("grade", "--course", "李", cwd=tmp_path).stderr
