import numpy as np
import pytest

from partition_lab.engine import store
from partition_lab.engine.calls import Fault, Outcome
from partition_lab.engine.codec import decode, encode


def test_records_and_arrays_come_back():
    parts = {"a": np.arange(6.0).reshape(2, 3).T, "b": np.array(np.inf), "c": np.zeros((0, 2), int)}
    back = decode(encode(Outcome(parts, Fault("error", "é", ["x"]))))
    assert back.fault == Fault("error", "é", ["x"])
    np.testing.assert_equal(back.parts, parts)


@pytest.mark.parametrize(
    "head",
    [
        b'{"$":"eval"}',
        b'{"$":"Fault","nope":1}',
        b'{"$":"array","kind":"O","shape":[1],"at":0}',
        b'{"$":"array","kind":"f","shape":[999999999999],"at":0}',
        b"[" * 100_000,
        b"",
    ],
    ids=range(6),
)
def test_malformed_data_is_a_value_error(head):
    with pytest.raises(ValueError):
        decode(len(head).to_bytes(4, "little") + head)


def test_a_damaged_file_is_named(tmp_path):
    store.save(tmp_path / "x.cases", [1])
    assert store.load(tmp_path / "x.cases") == [1]
    (tmp_path / "x.cases").write_bytes((tmp_path / "x.cases").read_bytes()[:-3])
    with pytest.raises(ValueError, match="x.cases is damaged"):
        store.load(tmp_path / "x.cases")
