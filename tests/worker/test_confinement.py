"""Each guard is tried on a file, a loopback server or a process that the test sets up."""

import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

import partition_grader
import partition_lab
import partition_reference
from partition_grader.worker import Launcher, WorkerError, confinement_problem
from tests.worker.helpers import (
    GOOD,
    all_end,
    assert_doubles,
    call,
    function,
    is_alive,
    needs_confinement,
)

pytestmark = needs_confinement

IMPORTS = "import fcntl, os, resource, signal, socket, subprocess, sys, time"
DAEMON = """
r, w = os.pipe()
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0:
        os.setpgid(0, 0)
        os.write(w, b'%d' % os.getpid())
        time.sleep(60)
    os._exit(0)
pids = [int(os.read(r, 99)), os.getpid(), os.getppid()]
home = os.getcwd()
"""


def refused(launcher, *attempts, folder=None):
    """For each line of code, whether the operating system refuses it."""
    cells = [function(f"{code}\nreturn 1", f"g{i}") for i, code in enumerate(attempts)]
    with launcher.open([IMPORTS, *cells], folder) as session:
        faults = [call(session, f"g{i}").fault for i in range(len(attempts))]
    return [fault is not None and "[Errno" in fault.message for fault in faults]


@pytest.mark.parametrize(
    "attempt",
    [
        "open(p).read()",
        "os.listdir(os.path.dirname(p))",
        "open(p, 'a')",
        "open(p + '.new', 'w')",
        "os.remove(p)",
        "os.rename(p, 'mine')",
        "os.link(p, 'mine')",
        "os.symlink(p, 'mine'); open('mine').read()",
        "os.truncate(p, 0)",
        "os.open(p, os.O_RDONLY | os.O_TRUNC)",
        "os.chmod(p, 0o777)",
        "os.chown(p, os.getuid(), -1)",
        "os.utime(p, (0, 0))",
        "os.setxattr(p, 'user.a', b'1')",
        "os.chmod(f'/proc/self/fd/{os.open(p, os.O_PATH)}', 0o777)",
    ],
)
def test_outside_files(guarded, tmp_path, attempt):
    secret = tmp_path / "secret"
    secret.write_text("key")
    before = secret.stat()
    assert refused(guarded, f"p = {str(secret)!r}\n{attempt}") == [True]
    assert secret.stat().st_ctime_ns == before.st_ctime_ns
    assert list(tmp_path.iterdir()) == [secret]


def test_our_own_sources_and_child_processes(usual):
    paths = [partition_grader.__file__, partition_reference.__file__, __file__]
    assert all(refused(usual, *(f"open({path!r})" for path in paths)))
    assert refused(usual, f"open({partition_lab.__file__!r})") == [False]
    cat = f"code = subprocess.call(['cat', {__file__!r}])"
    python = "works = subprocess.call([sys.executable, '-c', 'import numpy'])"
    with usual.open([IMPORTS, cat, python], None) as session:
        assert (session.reply("code"), session.reply("works")) == (1, 0)


def test_links_and_pipes_beside_the_notebook_are_left_behind(guarded, tmp_path):
    folder = tmp_path / "student"
    folder.mkdir()
    (tmp_path / "secret").write_text("key")
    (folder / "file").symlink_to(tmp_path / "secret")
    (folder / "folder").symlink_to(tmp_path)
    os.mkfifo(folder / "pipe")
    (folder / "utils.py").touch()
    with (folder / "huge").open("wb") as huge:
        huge.truncate(2**30)
    with guarded.open([IMPORTS, "seen = os.listdir()"], folder) as session:
        assert session.reply("seen") == ["utils.py"]


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
@pytest.mark.parametrize("place", ["loopback", "file", "abstract"])
def test_sockets(guarded, tmp_path, kind, place):
    family = "AF_INET" if place == "loopback" else "AF_UNIX"
    address = {"loopback": ("127.0.0.1", 0), "file": str(tmp_path / "s"), "abstract": ""}[place]
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as server:
        server.bind(address)
        if kind == "SOCK_STREAM":
            server.listen()
        made, to = f"socket.{family}, socket.{kind}", repr(server.getsockname())
        direct = f"socket.socket({made}).connect({to})"
        paired = f"a, b = socket.socketpair({made}); a.sendto(b'x', {to})"
        assert refused(guarded, direct, paired) == [True, True]


def test_other_processes(usual):
    with subprocess.Popen(["sleep", "60"]) as other:
        try:
            pid = other.pid
            attempts = [
                f"os.kill({pid}, signal.SIGKILL)",
                f"fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})",
                f"resource.prlimit({pid}, resource.RLIMIT_NOFILE, (0, 0))",
                f"os.setpriority(os.PRIO_PROCESS, {pid}, 19)",
                f"os.sched_setaffinity({pid}, [0])",
                *(f"open('/proc/{pid}/{name}')" for name in ("environ", "cmdline", "mem")),
                f"os.listdir('/proc/{pid}/cwd')",
                "os.kill(os.getppid(), 0)",
            ]
            if hasattr(os, "pidfd_open"):  # some builds of Python lack it
                attempts.append(f"signal.pidfd_send_signal(os.pidfd_open({pid}), signal.SIGKILL)")
            assert refused(usual, *attempts) == [True] * len(attempts)
            assert other.poll() is None
        finally:
            other.kill()


def test_the_processes_that_serve_it(guarded):
    attempts = ["os.kill(os.getppid(), 0)", "os.listdir(f'/proc/{os.getppid()}/fd')"]
    attempts += [f"open(f'/proc/{{os.getppid()}}/{name}').read()" for name in ("environ", "mem")]
    assert all(refused(guarded, *attempts))


def test_limits_cannot_be_raised(guarded):
    lift = function("resource.setrlimit(resource.RLIMIT_DATA, (-1, -1))")
    with guarded.open(
        [IMPORTS, lift, function("open('big', 'wb').truncate(2**30)", "h")], None
    ) as s:
        assert "not allowed" in call(s, "g").fault.message
        assert "too large" in call(s, "h").fault.message


def test_a_daemon_ends_with_the_session(usual):
    with usual.open([IMPORTS, DAEMON], None) as session:
        daemon, worker, _ = session.reply("pids")
        assert is_alive(daemon)
    assert not is_alive(daemon) and not is_alive(worker)


def test_a_scratch_folder_that_resists_is_emptied(guarded):
    nest = "os.mkdir('shut', 0)\nfor _ in range(1500):\n    os.mkdir('deep'); os.chdir('deep')"
    with guarded.open([IMPORTS, nest], None):
        pass
    with guarded.open([IMPORTS, "seen = os.listdir()"], None) as session:
        assert session.reply("seen") == []


def test_nothing_outlives_a_killed_grader():
    script = f"""
import time
from partition_grader.worker import Launcher
with Launcher(True) as launcher, launcher.open({[IMPORTS, DAEMON]!r}, None) as session:
    print(session.reply("home"), *map(int, session.reply("pids")), flush=True)
    time.sleep(60)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as grader:
        home, *pids = grader.stdout.readline().decode().split()
        assert all(map(is_alive, pids))
        grader.kill()
    assert all_end(pids)
    assert not Path(home).parent.exists()


def test_a_course_on_the_path_and_the_environment_are_hidden(tmp_path, monkeypatch):
    course = tmp_path / "course"
    (course / "source").mkdir(parents=True)
    (course / "source/key.py").write_text(GOOD)
    (tmp_path / "library.py").write_text(GOOD)
    (tmp_path / "shortcut").symlink_to(course)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, [tmp_path, course / "source"])))
    monkeypatch.setenv("COURSE_TOKEN", "key")
    with Launcher(True, hidden=[course]) as launcher:
        attempts = [f"open('{tmp_path}/{top}/source/key.py')" for top in ("course", "shortcut")]
        assert all(refused(launcher, *attempts, f"os.listdir('{course}')"))
        cells = [IMPORTS, "from library import f\nimport key\ntoken = os.getenv('COURSE_TOKEN')"]
        with launcher.open(cells, None) as session:
            assert_doubles(session)
            assert session.describe("key").state == "missing"
            assert session.reply("token") is None


OLD_LANDLOCK = """
import sys
sys.path.remove({folder!r})
del sys.modules["landlockpy"]
import landlockpy
landlockpy._syscall.abi_version = lambda: 1
"""


def test_seccomp_makes_up_for_the_oldest_landlock(tmp_path, monkeypatch):
    shim = tmp_path / "shim"
    shim.mkdir()
    (shim / "landlockpy.py").write_text(OLD_LANDLOCK.format(folder=str(shim)))
    readable = tmp_path / "library/data"
    readable.parent.mkdir()
    readable.write_text("kept")
    monkeypatch.setenv("PYTHONPATH", f"{shim}:{readable.parent}")
    with Launcher(True) as launcher:
        attempts = [f"os.open('{readable}', {flags})" for flags in (0, os.O_TRUNC)]
        attempts += [f"os.truncate('{readable}', 0)", "os.kill(os.getppid(), 0)"]
        assert refused(launcher, *attempts) == [False, True, True, True]
        with socket.create_server(("127.0.0.1", 0)) as server:  # a newer Landlock stops this too
            assert refused(launcher, f"socket.socket().connect({server.getsockname()})") == [True]
        pool = function("with Pool() as pool: return pool.map(abs, -2 * x)", "f")
        cells = ["from multiprocessing import Pool", pool]
        cells += ["import landlockpy\nabi = landlockpy._syscall.abi_version()"]
        with launcher.open(cells, None) as session:
            assert session.reply("abi") == 1
            assert_doubles(session)
    assert readable.read_text() == "kept"


def test_processes_are_capped_while_the_grader_looks_away(usual):
    later = "os.system('(sleep .2; for i in $(seq 99); do sleep 9 & done) &')\npid = os.getpid()"
    with usual.open([IMPORTS, later], None) as session:
        assert all_end([session.reply("pid")], seconds=5)


def test_the_cause_is_named_where_confinement_is_missing(monkeypatch):
    def unsupported(**_):
        raise OSError(38, "Function not implemented")

    monkeypatch.setattr("landlockpy.Ruleset", unsupported)
    assert "Landlock" in confinement_problem()
    with pytest.raises(WorkerError, match="Landlock"), Launcher(True):
        pass


@pytest.fixture(scope="module")
def installed():
    """A course folder that is also a virtual environment, laid out as a wheel would leave it."""
    with tempfile.TemporaryDirectory() as name:
        course = Path(name)
        course.chmod(0o755)
        # The system's Python if it will do, since other users can run that.
        python = shutil.which("python{}.{}".format(*sys.version_info), path="/usr/bin")
        subprocess.run([python or sys.executable, "-m", "venv", "--without-pip", name], check=True)
        packages = next(course.glob("lib/*/site-packages"))
        for package in partition_grader, partition_reference, partition_lab:
            shutil.copytree(package.__path__[0], packages / package.__name__)
        (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
        secrets = [
            "secret",
            "lib/exchange/work.ipynb",
            packages / "partition_grader/solutions/a.py",
        ]
        secrets = [course / path for path in secrets] + [packages / "partition_reference/py.typed"]
        for path in secrets:
            path.parent.mkdir(exist_ok=True)
            path.write_text("key")
        yield course, packages, secrets


def probe(installed, options="", **process):
    """Grade in that environment. Gives the worker's uid and how many secrets it could read."""
    course, _, secrets = installed
    cells = [IMPORTS, "import sqlite3, jinja2\nuid = os.getuid()\nread = 0", DAEMON]
    cells += [f"read += len(open('{path}').read())" for path in secrets]
    cells += ["os.mkdir('shut', 0)\nif not (jinja2 and sqlite3): del uid", "os._exit(1)"]
    script = f"""
import os
from partition_grader.worker import Launcher
hidden = [{str(course)!r}, {str(course / "lib/exchange")!r}]
options = {{}}
{options}
with Launcher(True, hidden, **options) as launcher, launcher.open({cells!r}, None) as session:
    assert session.describe("jinja2").fault is None
    print(int(session.reply("uid")), int(session.reply("read")))
    daemon = int(session.reply("pids")[0])
assert not os.path.exists(f"/proc/{{daemon}}")
"""
    env = {"PATH": os.defpath, "MPLCONFIGDIR": str(course / "matplotlib")}
    command = [course / "bin/python", "-c", script]
    return subprocess.run(command, capture_output=True, text=True, cwd=course, env=env, **process)


@pytest.fixture
def nobody(installed):
    import pwd

    if os.geteuid() != 0:
        pytest.skip("only root can change user")
    uid = pwd.getpwnam("nobody").pw_uid
    try:
        subprocess.run([installed[0] / "bin/python", "-c", "import numpy"], user=uid, check=True)
    except (PermissionError, subprocess.CalledProcessError):
        pytest.skip("other users cannot run this Python")
    return uid


@pytest.mark.slow
def test_a_wheel_install_in_the_course_folder(installed):
    result = probe(installed)
    assert result.stdout.split() == [str(os.getuid()), "0"], result.stderr


@pytest.mark.slow
def test_an_ordinary_user_is_confined_too(installed, nobody):
    result = probe(installed, user=nobody)
    assert result.stdout.split() == [str(nobody), "0"], result.stderr


@pytest.mark.slow
def test_without_landlock_or_seccomp_root_confines_by_another_user(installed, nobody):
    course, packages, secrets = installed
    options = "options['user'] = 'nobody'; hidden[0] += '/secret'"
    missing = [packages / f"{name}.py" for name in ("landlockpy", "pyseccomp")]
    try:
        for path in missing:
            path.write_text("raise ImportError")
        assert "chmod 700" in probe(installed, options).stderr
        closed = [secrets[0], course / "lib/exchange", *packages.glob("partition_[gr]*")]
        for path in closed:
            path.chmod(0o700)
        result = probe(installed, options)
        for path in closed:
            path.chmod(0o755)
    finally:
        for path in missing:
            path.unlink()
    assert result.stdout.split() == [str(nobody), "0"], result.stderr
