"""Deciding among options, with `pick: best`."""

from dataclasses import dataclass, field

from ..nodes.chooser import Chooser
from ..nodes.node import Abort, Outlook, Status
from ..spec import CloseCallError
from ..triggers import Names
from .options import Bid, Choice, Option, highest


@dataclass(eq=False)
class UtilitySet(Chooser):
    """The decision at each interval is a takeover. The one after a failure is made in phase 3."""

    options: list[Option]
    every: int
    commitment: float
    retry_after: int
    no_repeat: int
    recent: list[Option] = field(default_factory=list, init=False)  # the last that it started
    chosen: Choice | None = field(init=False)
    due: int = field(init=False)

    def bids(self, running: Choice | None) -> list[Bid]:
        return [bid for option in self.options for bid in option.bids(running, self.commitment)]

    def outlook(self) -> Outlook:
        return Outlook.START if self.bids(None) else Outlook.FAIL

    def best(self) -> Choice | None:
        """The option that would win without the failed candidates has its own failed ones passed over."""
        bids = self.bids(self.chosen)
        running = self.chosen.option if self.chosen else None
        bids = [bid for bid in bids if bid.choice.option is running or bid.choice.option not in self.recent] or bids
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
        while status is None and self.is_between_children():
            if not self.chosen:
                self.decide(self.best())
            if not self.chosen:
                return False
            option, target = self.chosen
            option.targets.choose(target)
            self.starting(option)
            status = self.launch(option.node)
        self.keep_target()
        return status

    def starting(self, option: Option) -> None:
        """It acts on the firings that it names, but for those that the option leaves out while naming others."""
        triggers, names = self.agent.triggers, self.listens_to()
        if triggers.visible(names - option.node.triggers) and triggers.visible(option.node.triggers):
            self.agent.count("triggers: not acted on by an option that names other firings")
            names &= option.node.triggers
        triggers.act_on(names)
        self.recent = [option, *(other for other in self.recent if other is not option)][: self.no_repeat]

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
            return self.conclude_or_wait(True)
        self.chosen.option.fail(self.retry_after)
        self.chosen = None
        return None

    def conclude(self, result: bool) -> Status:
        with self.aborts_turn():
            best = self.best() if self.unseen() else None
        if best and best != self.chosen and best.option.triggers & self.unseen():
            self.outlasted("an option")
            return self.decide(best)
        return result

    def listens_to(self) -> Names:
        return Names().union(*(option.triggers for option in self.options))

    def due_abort(self) -> Abort | None:
        on_time = self.held_up or self.agent.clock.now >= self.due
        fired = set(self.agent.triggers.visible(Names().union(*(option.node.triggers for option in self.options))))
        if not self.running or not (on_time or fired):
            return None
        best = self.best()
        if best != self.chosen:
            if not on_time:
                if not fired & self.listens_to():
                    raise CloseCallError("a set may decide for a trigger that is named deep inside an option")
                self.agent.count("triggers: made a set change its choice")
            return lambda: self.decide(best)
        self.decide(best)
        return None
