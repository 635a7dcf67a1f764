"""The composite that runs all its children."""

from collections.abc import Callable
from dataclasses import dataclass, field

from .node import Node, Outlook, Status


@dataclass(eq=False)
class Parallel(Node):
    """Each phase visits the branches in the order written."""

    main: Node
    sides: list[Node]
    running: list[Node] = field(init=False)
    result: Status = field(init=False)

    def outlook(self) -> Outlook:
        return self.main.outlook()

    def enter(self) -> Status:
        self.running, self.result = [], self.main.enter()
        if self.result is None:
            self.running = [self.main, *(side for side in self.sides if self.run(side, side.enter) is None)]
        return self.result

    def run(self, branch: Node, phase: Callable[[], Status]) -> Status:
        """A side branch cannot fail the parallel, so the nodes above do not back off for what it starts."""
        known = len(self.agent.started)
        status = phase()
        if branch is not self.main:
            del self.agent.started[known:]
        return status

    def visit(self, branch: Node, status: Status) -> None:
        if status is not None:
            self.running.remove(branch)
            if branch is self.main:
                self.result = status

    def wind_up(self) -> Status:
        """Once the main branch has ended, stop each side that allows it, and end when none is left."""
        if self.result is not None:
            for side in [side for side in self.running if not side.is_shielded()]:
                side.stop()
                self.running.remove(side)
        return None if self.running else self.result

    def walk(self, phase: Callable[[Node], Status]) -> Status:
        for branch in list(self.running):
            if branch in self.running:
                self.visit(branch, phase(branch))
                self.wind_up()
        return self.wind_up()

    def results(self) -> Status:
        for branch in list(self.running):
            self.visit(branch, branch.results())
        return self.wind_up()

    def aborts(self) -> Status:
        return self.walk(lambda branch: branch.aborts())

    def advance(self) -> Status:
        return self.walk(lambda branch: None if self.agent.released else self.run(branch, branch.advance))

    def stop(self) -> None:
        for branch in self.running:
            branch.stop()

    def is_shielded(self) -> bool:
        return any(branch.is_shielded() for branch in self.running)
