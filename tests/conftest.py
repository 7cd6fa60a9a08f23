import gc
import os
import re
import sys
import textwrap
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import mkdtemp

import pytest

import kit
from kit.project import samples
from tests import forking

# The slowest to compile come first, so that the cores finish together.
MACHINES = "x16 atari bbc-tube bbc master gbc gb electron 6502 65c02 sm83".split()


def pytest_configure():
    # Without its bytecode, each new process would take seconds to import the kit.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the `kit` command sets it


def compile_machine(name):
    kit.Machine(name).step()


def pytest_sessionstart(session):
    """Compile each machine before xdist starts its workers, or they would all compile it."""
    if workers := session.config.getoption("numprocesses", None):
        with ProcessPoolExecutor(workers, initializer=gc.disable) as processes:
            list(processes.map(compile_machine, MACHINES))


def pytest_collection_finish():
    """The collected tests last until the end, so the garbage collector need not search them."""
    gc.freeze()
    gc.set_threshold(20_000)


def folder_from(variable, holding):
    """Resolved now, since tests change the current folder."""
    folder = Path(os.environ[variable]).resolve() if os.environ.get(variable) else None

    @pytest.fixture(scope="session")
    def fixture():
        if folder is None:
            pytest.skip(f"{variable} does not name the folder of {holding}")
        return folder

    return fixture


data = folder_from("KIT_TEST_DATA", "CPU vectors and probes")
suites = folder_from("KIT_SUITES", "public test programs")


@pytest.fixture(scope="session", params=samples.folders())
def sample(request):
    """Each sample's name. This scope runs one sample's tests together, so they share its build."""
    return request.param


@pytest.fixture(scope="module")
def module_folder(request, tmp_path_factory):
    return tmp_path_factory.mktemp(request.path.stem)


@pytest.fixture
def tmp_path(request, module_folder):
    """pytest's would have thousands of neighbours, each of which `kit init` makes a link to."""
    return Path(mkdtemp(prefix=request.node.originalname[:30], dir=module_folder))


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Write a file in an empty current folder."""
    monkeypatch.chdir(tmp_path)

    def save(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        path.write_bytes(content)
        return path

    return save


@pytest.fixture
def assemble(save):
    return lambda source, **options: kit.assemble(save("main.asm", source), **options)


@pytest.fixture
def boot(save):
    """Boot source that starts at $2000, on the BBC Micro unless another machine is named."""

    def boot(source, **options):
        text = "ORG &2000 : OSWRCH = &FFEE : OSBYTE = &FFF4 : OSWORD = &FFF1 : OSCLI = &FFF7"
        return kit.boot(
            save("main.asm", text + textwrap.dedent(source)), dialect="beebasm", **options
        )

    return boot


@pytest.fixture
def command(save):
    """Run `kit` as a user does."""

    def command(*arguments):
        result = forking.run("kit", *arguments)
        assert "Traceback" not in result.stderr
        result.stderr = re.sub("Compiling .* This happens once.\n", "", result.stderr)
        return result

    return command


@pytest.fixture
def pytester(pytester):
    """pytest's own fixture, but its subprocesses are forked."""

    def run(*arguments):
        temporary = pytester.path.with_name(f"{pytester.path.name}-temporary")
        result = forking.run("pytest", f"--basetemp={temporary}", *arguments)
        print(result.stdout, result.stderr)
        lines = result.stdout.splitlines(), result.stderr.splitlines()
        return pytest.RunResult(result.returncode, *lines, duration=0)

    pytester.runpytest_subprocess = run
    return pytester


@pytest.fixture
def boot_gb(save):
    """Boot source that starts at $0150. It may go on to open other sections."""

    def boot_gb(source, header="", **options):
        entry = f'SECTION "Header", ROM0[$100]\njp $150\n{header}\nds $150 - @, 0\n'
        text = entry + textwrap.dedent(source)
        return kit.boot(save("main.asm", text), **{"machine": "gb"} | options)

    return boot_gb


@pytest.fixture
def boot_x16(save):
    def boot_x16(source):
        text = f"CPU 1 : ORG &1000\n{source}\n.done BRA done"
        return kit.boot(save("main.asm", text), machine="x16", dialect="beebasm")

    return boot_x16


@pytest.fixture
def program(suites):
    """A file or folder of one of the public suites."""

    def program(name):
        if not (suites / name).exists():
            pytest.skip(f"KIT_SUITES has no {name}")
        return suites / name

    return program


@pytest.fixture
def boot_case():
    """Boot one of the small programs in kit/cases."""

    def boot_case(name, **options):
        (path,) = Path(__file__).parent.glob(f"kit/cases/{name}.*")
        return kit.boot(path, **{"machine": "gb" if name.startswith("gb_") else "bbc"} | options)

    return boot_case
