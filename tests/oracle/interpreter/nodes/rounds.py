"""Waiting for the next tick, as a loop, a machine or a domain does."""

from dataclasses import dataclass, field

from ..agent import Agent
from ..triggers import Firings, Names, merged


@dataclass
class Rounds:
    agent: Agent
    triggers: Names  # those named inside the node
    just_ended: bool = field(default=False, init=False)
    waiting_in: int | None = field(default=None, init=False)  # a tick
    kept: Firings = field(default_factory=dict, init=False)

    def reset(self) -> None:
        self.just_ended, self.waiting_in, self.kept = False, None, {}

    def end_pass(self) -> None:
        self.just_ended = True

    def may_go_round(self, began_in_this_tick: bool) -> bool:
        """A pass that ends in a think that acts on a trigger is followed in the next tick."""
        just_ended, self.just_ended = self.just_ended, False
        if began_in_this_tick or self.waiting_in == self.agent.clock.tick:
            self.wait()
        elif just_ended and self.agent.triggers.acted:
            self.agent.count("triggers: a loop was put off")
            self.agent.triggers.loop_put_off = True
            self.keep_firings()
        else:
            return True
        return False

    def wait(self) -> None:
        """Wait after having had a turn in this tick."""
        if self.agent.triggers.branch.acted_on:
            self.keep_firings()

    def keep_firings(self) -> None:
        if firings := self.agent.triggers.not_acted_on(self.triggers):
            self.agent.count("triggers: kept for the next tick")
        self.waiting_in, self.kept = self.agent.clock.tick, merged(self.kept, firings)

    def begin_think(self) -> None:
        """In the next tick, the branch sees what was kept."""
        if self.waiting_in not in (None, self.agent.clock.tick):
            self.agent.triggers.owe(self.kept)
            self.reset()
