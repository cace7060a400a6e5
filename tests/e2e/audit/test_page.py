"""The HTML report, in a real browser."""

import shutil

from harness.audit_cases import PLAIN_SETUP
from harness.requirements import machine_lacks

MARKUP = "</pre><img src=x onerror=document.title=1><script>document.title=1</script>"
DRIVER = """
    <iframe src="report.html"></iframe><p></p>
    <script>
    onload = () => {
      const page = frames[0].document, said = [page.title, page.images.length];
      const look = (id, value) => {
        page.getElementById(id).value = value;
        page.getElementById(id).dispatchEvent(new Event("input", {bubbles: true}));
        const shown = kind => [...page.querySelectorAll(kind)].filter(each => each.offsetHeight);
        said.push(shown("tr[id] a").map(each => each.text) + ":" + shown("article").length);
      };
      look("severity", "1"); look("severity", "0"); look("family", "upkeep");
      look("family", "all"); look("words", "<img src");
      document.querySelector("p").textContent = said.join(" ");
    };
    </script>
"""


def test_the_filters_work_and_text_stays_text(project):
    if not shutil.which("chromium"):
        machine_lacks("chromium is not installed")
    project.write(
        {
            "calm/setup.py": "import os\nos.getenv('SIZE')\n" + PLAIN_SETUP,
            "old/setup.py": "import pkg_resources\n" + PLAIN_SETUP,
            "odd/setup.py": f"import os\nos.getenv('API_KEY')  # {MARKUP}\n" + PLAIN_SETUP,
            "driver.html": DRIVER,
        }
    )
    page = project.pyext("audit", "--format=html", "calm", "old", "odd", status=1).stdout
    (project / "report.html").write_text(page)
    options = (
        "--headless --no-sandbox --allow-file-access-from-files --disable-background-networking"
    )
    offline = "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={project.scratch}/profile"
    seen = project.run(
        "chromium", *options.split(), *offline, "--dump-dom", project / "driver.html"
    )
    expected = "pyext audit 0 odd,old,calm:2 odd,old,calm:3 old:1 odd,old,calm:3 odd:1"
    assert f"<p>{expected}</p>" in seen.stdout
