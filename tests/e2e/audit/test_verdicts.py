"""What an audit says of the repairs of a build that has failed."""

from harness.audit_cases import PLAIN_SETUP
from harness.c_projects import write_script

OLD = "from collections import Mapping\n"


def test_only_a_build_that_succeeds_is_called_repaired(project):
    for name, rest in ("mended", PLAIN_SETUP), ("broken", "1 / 0"):
        project.write(
            {f"{name}/PKG-INFO": "Metadata-Version: 1.1\n", f"{name}/setup.py": OLD + rest}
        )
    lines = project.pyext("audit", "mended", "broken", status=None).stdout.splitlines()
    rows = {line.split()[0]: line for line in lines[1:3]}
    assert "(repaired)" not in rows["broken"]
    assert sum("(repaired)" in line for line in lines) == 2  # Its row, and its details.
    assert "(repaired)" in rows["mended"]


def test_what_the_compiler_shows_to_be_beyond_repair_is_a_finding(sdist):
    code = "#if 1\nint value(void) { return PyAST_Compile() + absent; }\n#endif"
    write_script(sdist, "setup(name='p', ext_modules=[Extension('m', ['m.c'])])")
    report = sdist.write({"m.c": code}).pyext("audit", ".", status=None).stdout
    assert "legacy/beyond-repair" in report
    assert "it uses PyAST_Compile" in report
