"""Compiles pyext's Python modules into one file, for the interpreter that runs this.

Finding and reading some eighty .pyc files is a fifth of a small build's time, and an installer
need not have written them at all. `pyext._precompiled` reads the result: the length of a marshalled
index, the index of {module: (source path, start, end)}, then each module's marshalled code.
"""

import ast
import marshal
import sys
from pathlib import Path

NOT_IMPORTED_THROUGH_THE_HOOK = ("_startup", "_on_demand", "_vendor", "_backports", "_fallback")


class WithoutTypes(ast.NodeTransformer):
    """Drops the annotations of functions, which are a sixth of the code to load."""

    def visit_arg(self, node: ast.arg) -> ast.arg:
        node.annotation = None
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)


def module_name(source: Path) -> str:
    parts = source.with_suffix("").parts
    parts = parts[1:] if parts[0] == "_shim" else ("pyext", *parts)
    return ".".join(parts).removesuffix(".__init__")


def precompile(package: Path) -> bytes:
    index, body = {}, bytearray()
    for source in sorted(path.relative_to(package) for path in package.rglob("*.py")):
        if source.parts[0] not in NOT_IMPORTED_THROUGH_THE_HOOK:
            tree = WithoutTypes().visit(ast.parse((package / source).read_bytes(), source))
            code = marshal.dumps(compile(tree, source, "exec"))
            index[module_name(source)] = (str(source), len(body), len(body) + len(code))
            body += code
    head = marshal.dumps(index)
    return len(head).to_bytes(4, "little") + head + body


if __name__ == "__main__":
    Path(sys.argv[2]).write_bytes(precompile(Path(sys.argv[1])))
