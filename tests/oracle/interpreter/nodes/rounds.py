"""When a loop may go round."""

from dataclasses import dataclass, field

from ..agent import Agent
from ..triggers import Firings, Names


@dataclass
class Rounds:
    agent: Agent
    triggers: Names  # those named inside the loop
    just_ended: bool = field(default=False, init=False)
    put_off_in: int | None = field(default=None, init=False)  # a tick
    kept: Firings = field(default_factory=dict, init=False)

    def end_pass(self) -> None:
        self.just_ended = True

    def may_go_round(self, began_in_this_tick: bool) -> bool:
        """A pass that ends in a think that acts on a trigger is followed in the next tick."""
        triggers, tick = self.agent.triggers, self.agent.clock.tick
        if self.just_ended and triggers.acted:
            self.put_off_in, self.kept = tick, triggers.not_acted_on(self.triggers)
            self.agent.count("triggers: kept by a loop" if self.kept else "triggers: a loop was put off")
        self.just_ended = False
        if began_in_this_tick or self.put_off_in == tick:
            return False
        self.release()
        return True

    def release(self) -> None:
        """The loop goes round, or is stopped."""
        self.agent.triggers.hand_over(self.kept)
        self.just_ended, self.put_off_in, self.kept = False, None, {}
