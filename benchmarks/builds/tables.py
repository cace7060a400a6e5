"""The tables of docs/performance.md, and which cells of a figure each one shows.

A build has one row in a table that shows pyext's time. A case that times the same build again,
as a baseline or beside a second peer, uses a table without that column. No table shows a target.
"""

import dataclasses


@dataclasses.dataclass
class Table:
    columns: dict[str, str]
    """Each heading, and the field of `Figure` below it."""

    @property
    def header(self) -> tuple[str, ...]:
        return tuple(self.columns)

    @property
    def shows_our_figure(self) -> bool:
        return "ours" in self.columns.values()


NO_TIME = "\N{EN DASH}"
"""For a time that another row shows, or that there is none of."""

_BESIDE_SETUPTOOLS = {"setuptools": "theirs", "pyext": "ours", "Result": "result"}
_BESIDE_A_PEER = {"Peer": "peer", "Peer's figure": "theirs", "pyext": "ours", "Result": "result"}

COLD = Table({"Clean build": "build", **_BESIDE_SETUPTOOLS})
FAST = Table({"With `--fast`": "build", "pyext": "ours", "Beside setuptools": "result"})
HOT_CALLS = Table({"A hot call of": "build", "With `--fast`, runs": "result"})
REBUILDS = Table({"Rebuild": "build", **_BESIDE_A_PEER})
OTHER_PEERS = Table(
    {"Build": "build", "Peer": "peer", "Peer's time": "theirs", "pyext is": "result"}
)
SIZES = Table({"Size": "build", **_BESIDE_SETUPTOOLS})
OVERHEAD = Table({"Build": "build", "Compared with": "peer", "Takes": "result"})
SCALE = Table({"Project": "build", **_BESIDE_A_PEER})
SHARED = Table({"With a shared cache": "build", **_BESIDE_A_PEER})
INSTALLS = Table({"Install": "build", **_BESIDE_A_PEER})
INSTRUCTIONS = Table({"Build": "build", "Instructions": "result"})
UNSEEN = Table(
    {"Through": "build", "Peer": "peer", "Pure": "theirs", "Compiled": "ours", "Least": "result"}
)
RELEASE = Table({"Release": "build", **_BESIDE_A_PEER})
RELEASE_PEERS = Table(
    {"Release": "build", "Compared with": "peer", "Its time": "theirs", "pyext": "result"}
)
RELEASE_SIZES = Table(
    {"All wheels of": "build", "The loop's": "theirs", "pyext's": "ours", "Result": "result"}
)

# Those of `--fast` and of releases are not among them, since they have the same packages again.
ALL = (COLD, REBUILDS, OTHER_PEERS, SIZES, OVERHEAD, SCALE, SHARED)
