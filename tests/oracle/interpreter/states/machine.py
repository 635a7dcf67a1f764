"""The `states` composite."""

from dataclasses import dataclass, field
from functools import partial

from ..nodes.chooser import Chooser
from ..nodes.node import Abort, Outlook, Parent, Status
from ..nodes.resume import Resume
from ..nodes.rounds import Rounds
from ..triggers import Names
from .outlook import look_ahead
from .transitions import Position, State, Transition


@dataclass(eq=False)
class Machine(Chooser):
    """With no state running, it is waiting to arrive or to go round."""

    states: list[State]
    from_any: list[Transition]
    key: str | None
    resume: Resume
    rounds: Rounds
    spent: set[tuple[str, int]] = field(default_factory=set, init=False)  # firings, even from an earlier entry
    position: Position = field(init=False)
    arrived: bool = field(init=False)

    def note_endless_loop(self, again_on: set[bool]) -> None:
        """A machine would lose its state, so it heeds firings there too."""

    def outlook(self) -> Outlook:
        return look_ahead(Position(self.agent, self.from_any, self.states[self.resume.first_child()], set(self.spent)))

    def enter(self) -> Status:
        self.agent.count("states: entered")
        self.position = Position(self.agent, self.from_any, self.states[self.resume.use()], self.spent)
        self.arrived = False
        self.rounds.reset()
        return super().enter()

    def results(self) -> Status:
        self.rounds.begin_think()
        return super().results()

    def follow(self, transition: Transition, how: str) -> Status:
        self.agent.count(f"states: taken {how}")
        if self.agent.triggers.act_on(transition.condition.triggers):
            self.agent.count("states: moved by a firing")
        if isinstance(transition.target, bool):
            self.agent.count("states: finished")
        self.arrived = False
        return self.position.follow(transition)

    def go_on(self) -> Status:
        position, status = self.position, None
        while status is None and self.is_between_children():
            visited = position.has_visited(position.state)
            if self.arrived:
                if not self.rounds.may_go_round(began_in_this_tick=visited):
                    return None
                self.agent.count("states: went round")
            elif visited:
                self.agent.count("states: waited to arrive")
                self.rounds.wait()
                return None
            else:
                position.arrive()
            if transition := position.due_now(self.agent.count):
                status = self.follow(transition, "in going round" if self.arrived else "in passing through")
            else:
                status = self.start()
        return status

    def start(self) -> Status:
        self.arrived = True
        self.position.visit()
        if self.key:
            self.agent.count("states: key written")
            self.agent.blackboard.write(self.key, self.position.state.name)
        return self.launch(self.position.state.node)

    def called_for(self) -> Transition | None:
        """The live transition that is due, if it names a firing that the abort has yet to see."""
        if not (unseen := self.unseen()):
            return None
        transition = self.position.due(None, self.agent.count)
        return transition if transition and transition.condition.triggers & unseen else None

    def ended(self, result: bool) -> Status:
        return self.conclude_or_wait(result)

    def conclude(self, result: bool) -> Status:
        with self.aborts_turn():
            if transition := self.called_for():
                self.outlasted("a state")
                return self.follow(transition, "for a firing that outlasted the state")
        self.release_firings()
        if transition := self.position.due(result, self.agent.count):
            return self.follow(transition, "at the state's end")
        if result:
            self.rounds.end_pass()
            return None
        if transition := self.position.due(None, self.agent.count):
            return self.follow(transition, "live, after a failure")
        self.agent.count("states: failed with its state")
        return False

    def land(self, abort: Abort) -> Status:
        """Unlike a takeover, a transition drops no firing."""
        return Parent.land(self, abort)

    def listens_to(self) -> Names:
        return self.position.live_triggers()

    def due_abort(self) -> Abort | None:
        if not self.running or not (transition := self.position.due_now(self.agent.count)):
            return None
        if self.running.is_shielded() and not self.held_up:
            self.agent.count("states: held up")
        return partial(self.follow, transition, "as an abort")

    def stop(self) -> None:
        super().stop()
        self.resume.keep(self.states.index(self.position.state))
