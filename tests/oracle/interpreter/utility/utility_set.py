"""Deciding among options, with `pick: best`."""

from dataclasses import dataclass, field

from ..nodes.node import Abort, Outlook, Parent, Status
from .options import Bid, Choice, Option, highest


@dataclass(eq=False)
class UtilitySet(Parent):
    """The decision at each interval is a takeover. The one after a failure is made in phase 3."""

    options: list[Option]
    every: int
    commitment: float
    retry_after: int
    chosen: Choice | None = field(init=False)
    due: int = field(init=False)

    def bids(self, running: Choice | None) -> list[Bid]:
        return [bid for option in self.options for bid in option.bids(running, self.commitment)]

    def outlook(self) -> Outlook:
        return Outlook.START if self.bids(None) else Outlook.FAIL

    def best(self) -> Choice | None:
        """The option that would win without the failed candidates has its own failed ones passed over."""
        bids = self.bids(self.chosen)
        if unfailed := highest([bid for bid in bids if not bid.has_failed]):
            bids = [bid for bid in bids if not (bid.has_failed and bid.choice.option is unfailed.choice.option)]
        best = highest(bids)
        return best.choice if best else None

    def decide(self, choice: Choice | None) -> Status:
        """With no choice, the set fails."""
        self.chosen, self.due = choice, self.agent.clock.next_multiple(self.every, since=self.due)
        return None if choice else False

    def enter(self) -> Status:
        self.chosen, self.due = None, self.agent.clock.now
        return super().enter()

    def go_on(self) -> Status:
        status = None
        while status is None and not self.running:
            if not self.chosen:
                self.decide(self.best())
            if not self.chosen:
                return False
            option, target = self.chosen
            option.targets.choose(target)
            status = self.launch(option.node)
        self.keep_target()
        return status

    def advance(self) -> Status:
        status = super().advance()
        self.keep_target()
        return status

    def keep_target(self) -> None:
        if self.running and self.chosen:
            option = self.chosen.option
            option.targets.end_think(keep=option.hold or option.node.is_shielded())

    def ended(self, result: bool) -> Status:
        assert self.chosen
        if result:
            for option in self.options:
                option.targets.forgive()
            return True
        self.chosen.option.fail(self.retry_after)
        self.chosen = None
        return None

    def due_abort(self) -> Abort | None:
        if not self.running or self.agent.clock.now < self.due:
            return None
        best = self.best()
        if best != self.chosen:
            return lambda: self.decide(best)
        self.decide(best)
        return None
