import dis

from partition_lab.engine.reach import globals_read


def test_the_globals_of_a_function_are_those_that_dis_finds():
    names = ", ".join(f"g{n}.a{n}" for n in range(300))  # so many that they need extended arguments
    code = compile(f"lambda x: (x.y, {names})", "", "eval")
    inner = dis.get_instructions(code.co_consts[0])
    assert globals_read(code) == [op.argval for op in inner if op.opname == "LOAD_GLOBAL"]
    assert len(globals_read(code)) == 300
