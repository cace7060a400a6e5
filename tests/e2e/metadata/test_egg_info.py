"""Every file of the egg-info is what setuptools 84 writes, however the project is configured."""

import pytest

from harness import compare

BARE = "from setuptools import setup\nsetup()\n"
PROJECT = '[project]\nname = "demo"\nversion = "1.0"\n'
COMMON = {
    "setup.py": BARE,
    "demo/__init__.py": "__version__ = '2.0rc1'\nPARTS = (1, 2, 'post3')\nLATE = '3' + '.1'\n",
    "README.md": "# Title\n\nText with ünïcode and no final newline",
    "LICENSE": "Line one\n\n  indented\fpaged\n",
    "requirements.txt": "# why\nalpha >= 1.0 # inline\n\nbeta; os_name == 'nt'\n",
}


def script(keywords):
    return f"from setuptools import setup, sic\nsetup({keywords})\n"


CASES = {
    "keywords": {"setup.py": script('''
        name="My Demo.pkg", version="v1.0-2", description=" first\\nsecond", url="", author="Zoë",
        author_email="z@x.org", maintainer="M", maintainer_email="m@x.org", download_url="d",
        license="one\\r\\ntwo\\n", long_description="body\\r\\n\\n", keywords="a, b c,,d",
        long_description_content_type="text/plain", platforms=("any", "Linux"), zip_safe=False,
        classifiers=["License :: Freeware", "B"], project_urls={"Z": "z", "A b": "a"},
        provides=[" demo (1.0) "], requires=["re (>1.0, !=1.5)"], obsoletes=["old"],
        python_requires=">= 3.8, <4", packages=["demo"], py_modules=["setup"],
        dependency_links=["https://x.org"], eager_resources=["demo/x"]''')},
    "nothing": {"setup.py": script("packages=[]")},
    "number-as-version": {"setup.py": script("name='n', version=1.50, zip_safe=True")},
    "version-as-written": {"setup.py": script("name='n', version=sic('01.0-Beta'), license='A', "
                                              "license_expression='mit or 0bsd'")},
    "requirements": {"setup.py": script('''
        name="n", install_requires=["A_b [y,x] (>=1.0 , <2,>=1)", ("c # why\\n#\\nd \\\\\\n>=1",),
            "e @ https://h/e.zip ; os.name=='nt'", "f; python_version<'3' or extra=='X_y'", "c"],
        extras_require={"Z_z": "g\\ng\\nG", "a b": ["h; os_name=='a' or os_name=='b'"], "none": [],
            ":sys_platform=='win32'": ["i"], "Z_z:python_version<'3'": ["j; os_name=='nt'"],
            "z-z": ["k; extra == 'Other_One'"]}''')},
    "entry-point-mapping": {"setup.py": script('''
        name="n", entry_points={"z.group": "b=m:f\\n# c\\na = m.n : f.g  [x, y]", "empty": [],
            "console_scripts": ("with space=m:f", ["'quoted\\" = m:f"])}''')},
    "entry-point-text": {"setup.py": script('name="n", entry_points="x=y\\n [g]\\n b=m\\n a=m"')},
    "licence-files": {
        "setup.py": script("name='n', license_files=['docs/**/*.txt', './LICENSE', 'none*'], "
                           "license_file='README.md'"),
        "docs/b.txt": "", "docs/a/z.txt": "", "docs/.hidden.txt": "",
    },
    "licence-files-as-letters": {"setup.py": script("name='n', license_files='LICENSE'")},
    "no-licence-files": {"setup.py": script("name='n', license_files=[]")},
    "cfg": {"setup.cfg": """
        [metadata]
        site = https://x.org
        name = demo
        version = attr: demo.__version__
        summary = 100%% text: %(site)s
        home-page = %(site)s/home
        Author = A
        author_email = a@x.org
        download_url = d
        long_description = file: README.md, missing.txt, LICENSE
        long_description_content_type = text/markdown
        license = MIT
        license_file = README.md
        classifier =
            A :: B, C
            # no classifier
            D
        keywords = a, b
        platform = any
        provides = demo
        project_urls =
            Bug Tracker = https://x.org/?a=b
        unknown = ignored
        [options]
        packages = find:
        zip_safe = Yes
        python_requires = >= 3.8, !=3.9.*
        install_requires = file: requirements.txt
        dependency_links = https://x.org
        [options.extras_require]
        My-Extra = a>=1,<2; b
        marked =
            c; os_name == "nt"
        empty =
        [options.entry_points]
        console_scripts =
            Run-It = demo:main
        other = a = demo, b = demo:x
    """},
    "cfg-src-layout": {
        "setup.cfg": """
            [metadata]
            name = n
            version = attr: inner.about.VERSION
            classifiers = file: requirements.txt
            [options]
            packages = find_namespace:
            entry_points = file: points.cfg
            [options.packages.find]
            where = src
            exclude = other*
        """,
        "src/inner/__init__.py": "raise SystemExit('must not run')",
        "src/inner/about.py": "import missing\nVERSION: tuple = (1, 2)\nVERSION = 3",
        "src/other/x.py": "",
        "points.cfg": "[g]\na = inner:f\n",
    },
    "cfg-computed-version": {"setup.cfg": "[metadata]\nversion = attr: demo.LATE\n"},
    "cfg-module-fails-after-its-version": {
        "setup.cfg": "[metadata]\nversion = attr: demo.VERSION\n",
        "demo/__init__.py": "VERSION = '1' + '.2'\nimport a_missing_dependency\n",
    },
    "cfg-version-file": {"setup.cfg": "[metadata]\nname=n\nversion = file: V\n", "V": "1.0-1\n"},
    "script-before-cfg": {
        "setup.py": script("author='script', install_requires=['s'], keywords=[]"),
        "setup.cfg": "[metadata]\nname=n\nauthor=cfg\nkeywords=k\n[options]\ninstall_requires=c\n",
    },
    "changed-after-reading": {
        "setup.py": """
            from setuptools import setup
            from setuptools.command.egg_info import egg_info
            class Changing(egg_info):
                def run(self):
                    self.distribution.metadata.classifiers.append("Added")
                    self.distribution.metadata.keywords.sort()
                    self.distribution.install_requires += ["late >= 1"]
                    super().run()
            setup(cmdclass={"egg_info": Changing})
        """,
        "pyproject.toml": PROJECT + 'classifiers = ["A"]\nkeywords = ["z", "a"]\n',
    },
    "toml": {"pyproject.toml": """
        [project]
        name = "De.mo"
        version = "1.0-RC1"
        description = "Text"
        readme = "README.md"
        requires-python = ">= 3.8, <4"
        license = "mit AND (apache-2.0 WITH llvm-exception)"
        license-files = ["LICEN[CS]E*"]
        authors = [{name = 'J. "Q" Doe', email = "j@x.org"}, {name = "Zoë"}, {email = "e@x.org"}]
        maintainers = [{name = "Zoë M", email = "m@x.org"}]
        keywords = ["b", "a"]
        classifiers = ["Private :: Z"]
        dependencies = ["z >= 1", "a; os_name=='nt'"]
        urls = {Zebra = "https://z.org", "A page" = "a.org"}
        optional-dependencies = {Z_z = ["z"], a = []}
        scripts = {b = "demo:b", a = "demo:a"}
        gui-scripts = {g = "demo:g"}
        entry-points."my.group"."odd name" = "demo"
        [tool.setuptools]
        platforms = ["any"]
        provides = ["demo"]
        obsoletes = ["old"]
        zip-safe = false
        [tool.distutils.egg-info]
        tag-build = ".dev7"
        [tool.other]
        when = 2020-01-02T03:04:05Z
    """},
    "toml-tables": {"pyproject.toml": PROJECT + 'license = {file = "LICENSE"}\n'
                    'readme = {text = "T", content-type = "text/plain; charset=UTF-8"}\n'
                    '[tool.setuptools]\nlicense-files = ["README.md"]\n'},
    "toml-dynamic": {
        "pyproject.toml": """
            [project]
            name = "n"
            dynamic = ["version", "readme", "description", "classifiers", "dependencies",
                       "optional-dependencies", "entry-points", "scripts"]
            [tool.setuptools.dynamic]
            version.attr = "demo.PARTS"
            readme.file = ["README.md", "LICENSE"]
            description.file = "LICENSE"
            classifiers.file = "classifiers"
            dependencies.file = "requirements.txt"
            optional-dependencies.x.file = ["requirements.txt"]
            entry-points.file = "points.cfg"
        """,
        "classifiers": "A\nB\n",
        "points.cfg": "[console_scripts]\nRun = demo:f\n[g]\na = demo\n",
    },
    "toml-dynamic-from-script": {
        "setup.py": script("version='1', install_requires=['a'], long_description='x', license='L',"
                           "python_requires='>=3', entry_points={'g': ['a=b']}, author='A'"),
        "pyproject.toml": '[project]\nname = "n"\ndynamic = ["version", "dependencies", "readme", '
        '"license", "requires-python", "entry-points", "authors", "urls"]\n',
    },
    "toml-drops-undeclared": {
        "setup.py": script("description='d', install_requires=['a'], extras_require={'x': ['b']},"
                           "license='L', author='A', keywords=['k'], classifiers=['C'], url='u',"
                           "project_urls={'a': 'b'}, entry_points={'console_scripts': ['a=b']}"),
        "pyproject.toml": PROJECT,
    },
    "toml-over-script-and-cfg": {
        "setup.py": script("name='s', version='2', python_requires='>=3.1', license='L'"),
        "setup.cfg": "[metadata]\ndescription = cfg\n[options]\ninstall_requires = c\n",
        "pyproject.toml": PROJECT + 'description = "toml"\ndependencies = ["t"]\n'
        'requires-python = ">=3.2"\nlicense = "MIT"\n',
    },
    "toml-for-other-tools": {
        "setup.py": script("name='n', version='1'"),
        "pyproject.toml": "[tool.black]\nfast = 1\n[tool.distutils.egg_info]\ntag_build='a'\n",
    },
}  # fmt: skip


def egg_info(project, run):
    project.restore()
    run("setup.py", "egg_info")
    files = project.path.glob("**/*.egg-info/*")
    return {str(file.relative_to(project.path)): file.read_bytes().decode() for file in files}


@pytest.mark.parametrize("case", CASES)
def test_egg_info_matches(project, case):
    project.write(COMMON | CASES[case]).save()
    expected = egg_info(project, project.setuptools)
    assert len(expected) >= 4
    assert egg_info(project, project.pyext) == expected


BUILDING = {
    "setup.py": BARE,
    "src/demo/__init__.py": "",
    "src/demo/kept.txt": "",
    "src/demo/dropped.txt": "",
    "src/demo/steps.py": """
        from setuptools.command.build_py import build_py
        class Build(build_py):
            def run(self):
                super().run()
                open(self.build_lib + "/demo/made.py", "w").close()
    """,
    "share/b.1": "",
    "share/a.1": "",
    "bin/tool": "#!/usr/bin/env python\n",
    "native.c": "int answer = VALUE;\n",
}


def test_setup_cfg_builds_the_same_wheel(project):
    project.write(BUILDING).write({"setup.cfg": """
        [metadata]
        name = demo
        [options]
        package_dir = =src
        packages = demo
        scripts = bin/tool
        cmdclass = build_py = demo.steps.Build
        [options.package_data]
        * = *.txt
        [options.exclude_package_data]
        demo = dropped.txt
        [options.data_files]
        man/man1 = share/*.1, ./native.c
    """})  # fmt: skip
    assert "demo/made.py" in compare(project).members


def test_pyproject_builds_the_same_wheel(project):
    project.write(BUILDING).write({"pyproject.toml": PROJECT + """
        [tool.setuptools]
        packages.find.where = ["src"]
        script-files = ["bin/tool"]
        cmdclass.build_py = "demo.steps.Build"
        package-data."*" = ["*.txt"]
        exclude-package-data.demo = ["dropped.txt"]
        data-files."man/man1" = ["share/*.1"]
        ext-modules = [{name = "demo.n", sources = ["native.c"], define-macros = [["VALUE", "1"]]}]
        [tool.distutils.bdist_wheel]
        build-number = "7"
    """})  # fmt: skip
    assert "demo/made.py" in compare(project).members


@pytest.mark.parametrize(
    ("case", "call"),
    [
        ("cfg", "setupcfg.read_configuration('setup.cfg')"),
        ("toml", "pyprojecttoml.read_configuration('pyproject.toml')"),
        ("toml-tables", "pyprojecttoml.read_configuration('pyproject.toml', expand=False)"),
    ],
)
def test_scripts_can_read_the_configuration(project, case, call):
    code = f"""
        import json
        from setuptools.config import pyprojecttoml, setupcfg
        print(json.dumps({call}, default=str, sort_keys=True, indent=1))
    """
    project.write(COMMON | CASES[case] | {"show.py": code})
    assert project.pyext("show.py").stdout == project.setuptools("show.py").stdout


def test_metadata_is_read_back_from_pkg_info(project):
    code = """
        from setuptools import Distribution
        from distutils.dist import DistributionMetadata
        read = DistributionMetadata("demo.egg-info/PKG-INFO")
        print(sorted((name, str(value)) for name, value in vars(read).items()), read.get_fullname())
    """
    project.write(COMMON | CASES["cfg"] | {"show.py": code}).pyext("setup.py", "egg_info")
    assert project.pyext("show.py").stdout == project.setuptools("show.py").stdout
