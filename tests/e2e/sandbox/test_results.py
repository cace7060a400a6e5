"""Only checked wheels and sdists come out."""

import os

import pytest

WHEEL = "demo-1.0-py3-none-any.whl"
START = f"""
import os, sys, zipfile
def wheel(folder="dist", name={WHEEL!r}):
    os.makedirs(folder, exist_ok=True)
    with zipfile.ZipFile(os.path.join(folder, name), "w") as archive:
        archive.writestr("demo.py", "")
"""


def test_a_wheel_comes_out_and_nothing_else(project, confined):
    code = f"wheel(); open('dist/notes.txt', 'w'); os.chmod('dist/{WHEEL}', 0o777)"
    project.write({"s.py": START + code, "dist/old-1.tar.gz": "not even an archive"})
    assert f"wrote dist/{WHEEL}" in confined("s.py").stderr
    assert sorted(os.listdir(project / "dist")) == [WHEEL, "old-1.tar.gz"]
    assert project.wheel().stat().st_mode & 0o133 == 0


@pytest.mark.parametrize("option", [["-d", "{}"], ["-d{}"], ["--dist-dir={}"], ["--dist", "{}"]])
def test_the_user_can_name_the_folder(project, confined, option):
    project.write({"s.py": START + "wheel('/' + sys.argv[-1].partition('/')[2])"})
    confined("s.py", "bdist_wheel", *(word.format("../out/new") for word in option))
    assert os.listdir(project.scratch / "out/new") == [WHEEL]
    assert not (project / "dist").exists()


@pytest.mark.parametrize(
    "code",
    [
        "os.symlink(sys.argv[1], 'dist/a-1-py3-none-any.whl')",
        "os.mkfifo('dist/a-1.tar.gz')",
        "os.mkdir('dist/a-1.tar.gz')",
        "open('dist/a-1-py3-none-any.whl', 'w').write('text')",
        "wheel(name='cut-1-py3-none-any.whl'); os.truncate('dist/cut-1-py3-none-any.whl', 40)",
        "wheel(name='--option-1-none-any.whl')",
    ],
)
def test_anything_else_by_that_name_stops_all_export(project, confined, code):
    project.write({"s.py": START + "wheel()\n" + code})
    private = project.scratch / "private.zip"
    private.write_bytes(b"PK\x03\x04 PK\x05\x06")
    assert "nothing leaves the sandbox" in confined("s.py", private, status=1).stderr
    assert not (project / "dist").exists()


def test_links_cannot_multiply_what_comes_out(project, confined):
    code = "os.truncate('f', 600_000); [os.link('f', f'dist/a-{n}.tar.gz') for n in range(2)]"
    start = "import os; os.mkdir('dist'); open('f', 'wb').write(b'\\x1f\\x8b')"
    project.write({"s.py": f"{start}; {code}"})
    assert "larger than --max-output" in confined("--max-output=1M", "s.py", status=1).stderr


def test_a_failed_build_exports_nothing(project, confined):
    project.write({"s.py": START + "wheel(); sys.exit(1)"})
    confined("s.py", status=1)
    assert not (project / "dist").exists()


def test_earlier_wheels_in_a_writable_folder_survive(project, confined):
    project.write({"sub/s.py": "", f"sub/dist/{WHEEL}": "earlier"})
    project.cwd = "sub"
    confined("--project-root", "..", "--allow-write", ".", "s.py")
    assert project.wheel().read_text() == "earlier"


def test_a_link_made_inside_exports_nothing(project, confined):
    private = project.scratch / "private"
    private.mkdir()
    (private / WHEEL).write_bytes(b"PK\x03\x04 PK\x05\x06")
    project.write({"s.py": f"import os; os.symlink({str(private)!r}, 'dist')"})
    assert "nothing left the sandbox" in confined("s.py", "bdist_wheel").stderr
    assert not (project / "dist").exists()


def test_the_project_cannot_choose_the_destination(project, confined):
    elsewhere = project.scratch / "elsewhere"
    elsewhere.mkdir()
    project.write({"s.py": START + "wheel()"})
    (project / "dist").symlink_to(elsewhere)
    assert "is a symbolic link" in confined("s.py", status=1).stderr
    assert "leads out of" in confined("s.py", "bdist_wheel", "-d", "dist/x", status=2).stderr
    assert os.listdir(elsewhere) == []
