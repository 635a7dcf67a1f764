"""Which firings each part of a brain sees."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from .spec import CloseCallError

Names = frozenset[str]
Firings = dict[str, int]  # for each trigger, the tick of its latest firing


def merged(*several: Firings) -> Firings:
    return dict(sorted(item for firings in several for item in firings.items()))


@dataclass
class Branch:
    """The whole brain or a branch of a `parallel`, for one think."""

    owed: Firings = field(default_factory=dict)  # kept by a loop, or outlasting a child; a takeover ends these
    released: Firings = field(default_factory=dict)  # kept by an abort that is no longer held up
    shown: Firings = field(default_factory=dict)  # both, as an abort last landed; it sees these before phase 3
    doubtful: set[str] = field(default_factory=set)  # kept inside a `parallel` that is over
    acted_on: set[str] = field(default_factory=set)

    def kept(self) -> Firings:
        return merged(self.owed, self.released)


class Triggers:
    def __init__(self) -> None:
        self.fired: set[str] = set()  # for the next step
        self.fresh: Firings = {}  # this step's
        self.coming = Names()  # in a settle, those that were fired before it
        self.unsure = Names()  # those that were fired in it, before a search
        self.settling = False
        self.loop_put_off = False  # in this think
        self.branch = Branch()  # the one that is having its turn
        self.moving_on = False  # phase 3 has begun, so that a branch sees what was kept for it
        self.abort_kept: Firings | None = None  # while an abort has its turn
        self.branches: dict[object, Branch] = {}
        self.acted = False  # in this think, in any branch

    def begin_think(self, tick: int, settling: bool) -> None:
        self.fresh, self.branch, self.branches, self.acted = {}, Branch(), {}, False
        self.moving_on = self.loop_put_off = False
        if not settling:
            self.fresh, self.fired = dict.fromkeys(self.fired, tick), set()
        self.coming, self.unsure, self.settling = Names(self.fired), Names(), settling

    def note_search(self) -> None:
        if self.loop_put_off:
            raise CloseCallError("after a search, a loop that was put off may go round")
        if self.settling:
            self.unsure = Names(self.fired)

    def visible(self, names: Names) -> Firings:
        branch = self.branch if self.moving_on else Branch(self.branch.shown)
        if self.abort_kept is not None:
            branch = Branch(self.abort_kept)
        firings = {name: tick for name, tick in merged(branch.kept(), self.fresh).items() if name in names}
        if names & branch.doubtful - set(firings):
            raise CloseCallError("what follows a parallel may see a firing that a branch of it kept")
        return firings

    def is_true(self, name: str) -> bool:
        return bool(self.visible(Names([name])))

    def act_on(self, names: Names) -> Firings:
        """Act on those of the triggers that have fired, and return their firings."""
        firings = self.visible(names)
        self.branch.acted_on.update(firings)
        self.acted |= bool(firings)
        return firings

    def not_acted_on(self, names: Names) -> Firings:
        return self.visible(names - self.branch.acted_on)

    def owe(self, kept: Firings) -> None:
        self.branch.owed = merged(self.branch.owed, kept)

    def note_landing(self) -> None:
        self.branch.shown = self.branch.kept()

    def release(self, kept: Firings) -> None:
        self.branch.released = merged(self.branch.released, kept)

    @contextmanager
    def seeing(self, kept: Firings) -> Iterator[None]:
        """Give an abort its turn. It sees this step's firings and those that it kept itself."""
        self.abort_kept = kept
        yield
        self.abort_kept = None

    def fork(self, nodes: Iterable[object]) -> None:
        for node in nodes:
            self.branches[node] = Branch(self.branch.kept(), doubtful=set(self.branch.doubtful))

    @contextmanager
    def inside(self, node: object) -> Iterator[None]:
        """Give a parallel's branch its turn. If it acts on a firing that the branch around it sees, so has that."""
        outer, self.branch = self.branch, self.branches.setdefault(node, Branch())
        yield
        outer.acted_on |= self.branch.acted_on & {*self.fresh, *outer.kept()}
        self.branch = outer

    def join(self, nodes: Iterable[object]) -> None:
        for node in nodes:
            branch = self.branches.get(node, Branch())
            self.branch.doubtful |= {*branch.kept(), *branch.doubtful}
