"""The composite that runs all its children."""

from collections.abc import Callable
from dataclasses import dataclass, field

from .node import Node, Outlook, Status


@dataclass(eq=False)
class Parallel(Node):
    """Each phase visits the branches in the order written. Only the `main` ones can end it."""

    branches: list[Node]
    main: list[Node]
    ends: str
    unentered: list[Node] = field(init=False)
    running: list[Node] = field(init=False)
    awaited: list[Node] = field(init=False)  # the main branches that have not ended
    result: Status = field(init=False)

    def outlook(self) -> Outlook:
        outlooks = []
        for branch in self.main:
            outlooks.append(outlook := branch.outlook())
            if outlook is Outlook.FAIL or (outlook is not Outlook.START and self.ends != "all"):
                return outlook
        return next(each for each in (Outlook.START, Outlook.GOALS_MET, Outlook.PASS) if each in outlooks)

    def enter(self) -> Status:
        self.unentered, self.running, self.awaited, self.result = list(self.branches), [], list(self.main), None
        self.agent.triggers.fork(self.branches)
        return self.enter_branches()

    def enter_branches(self) -> Status:
        while self.unentered and self.result is None and not self.awaits_step():
            self.running.append(branch := self.unentered.pop(0))
            self.visit(branch, branch.enter)
        return self.wind_up()

    def visit(self, branch: Node, phase: Callable[[], Status]) -> None:
        """A side branch cannot fail the parallel, so the nodes above do not back off for what it starts."""
        known = len(self.agent.started)
        with self.agent.triggers.inside(branch):
            status = phase()
        if branch not in self.main:
            del self.agent.started[known:]
        if status is not None:
            self.running.remove(branch)
            if branch in self.awaited and self.result is None:
                self.main_ended(branch, status)

    def main_ended(self, branch: Node, result: bool) -> None:
        self.awaited.remove(branch)
        if self.ends != "all" or not result or not self.awaited:
            self.result = result
            if self.ends != "main":
                self.agent.count(f"ends: {self.ends}, in {'success' if result else 'failure'}")

    def stop_branch(self, branch: Node) -> None:
        with self.agent.triggers.inside(branch):
            branch.stop()
        self.running.remove(branch)

    def wind_up(self) -> Status:
        """Once there is a result, stop each branch that allows it, and end when none is left."""
        if self.result is not None:
            for branch in [branch for branch in self.running if not branch.is_shielded()]:
                self.stop_branch(branch)
        if self.running:
            return None
        self.agent.triggers.join(self.branches)
        return self.result

    def results(self) -> Status:
        for branch in list(self.running):
            self.visit(branch, branch.results)
        return self.wind_up()

    def aborts(self) -> Status:
        for branch in list(self.running):
            if branch in self.running:
                self.visit(branch, branch.aborts)
                self.wind_up()
        return self.wind_up()

    def advance(self) -> Status:
        for branch in list(self.running):
            if branch in self.running and not self.agent.released:
                self.visit(branch, branch.advance)
                self.wind_up()
                if branch in self.running and branch.awaits_step():
                    break
        return self.enter_branches()

    def stop(self) -> None:
        for branch in list(self.running):
            self.stop_branch(branch)
        self.agent.triggers.join(self.branches)

    def awaits_step(self) -> bool:
        return any(branch.awaits_step() for branch in self.running)

    def is_shielded(self) -> bool:
        return any(branch.is_shielded() for branch in self.running)
