"""Choosing goals and following plans.

A search changes nothing, so this searches again wherever an executor would remember that there is no plan.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..nodes.chooser import Chooser
from ..nodes.node import Abort, Outlook, Status
from ..nodes.rounds import Rounds
from ..spec import CloseCallError
from ..triggers import Names
from ..values import Condition, Expression, Value, Values, number
from .actions import Action, Step
from .facts import Fact, Vocabulary, met
from .plan import Plan
from .search import Move, cheapest_plans


@dataclass(eq=False)
class Goal:
    """What is wanted, how much, and when. Its turns are remembered when the domain is left."""

    want: list[Fact]
    priority: Expression
    to_enter: Condition
    to_stay: Condition
    last_turn: int = 0  # higher is more recent
    failed: set[Step] = field(default_factory=set)  # in its turn

    def rank(self) -> float:
        priority = number(self.priority())
        return -math.inf if priority is None else priority


@dataclass(eq=False)
class Domain(Chooser):
    vocabulary: Vocabulary
    goals: list[Goal]
    actions: list[Action]
    replan_on: list[Expression]
    retry_after: int
    margin: float
    rounds: Rounds
    in_choice: Names  # the triggers in its goals, and in its actions' needs, costs and gates
    goal: Goal | None = field(init=False)
    plan: Plan = field(init=False)
    planned_in: int | None = field(init=False)  # a tick
    step: Step = field(init=False)  # the one that is running, or ran last
    state_before_step: Values = field(init=False)
    missed: set[Action] = field(init=False)

    def holds(self, facts: list[Fact]) -> bool:
        return met(facts, self.vocabulary.state())

    def all_met(self) -> bool:
        return all(self.holds(goal.want) for goal in self.goals)

    def watched(self) -> list[Value]:
        return [read() for read in self.replan_on]

    def moves(self, avoided: set[Step], under_way: Step | None) -> Iterator[Move[Action]]:
        """The step that is under way may also come first, whatever its gate and its failures."""
        for action in self.actions:
            offer = action.cheapest(avoided)
            if offer:
                yield Move(action, action.needs, action.gives, offer.cost)
            if under_way and under_way.action is action:
                cost = action.price(under_way.target, gated=False)
                if cost is not None:
                    yield Move(action, action.lasting_needs(), action.gives, cost, first_only=True)

    def search(self, goal: Goal, avoided: set[Step], under_way: Step | None = None) -> list[Action] | None:
        self.agent.triggers.note_search()
        moves = list(self.moves(avoided, under_way))
        plans = cheapest_plans(self.vocabulary.state(), goal.want, moves)
        if len(plans) > 1:
            raise CloseCallError("two plans are equally cheap")
        return plans[0] if plans else None

    def plan_for(self, goal: Goal, under_way: Step | None = None) -> list[Action] | None:
        """A plan without the steps that have failed in the goal's turn, or else with them."""
        steps = self.search(goal, goal.failed, under_way)
        return self.search(goal, set(), under_way) if steps is None and goal.failed else steps

    def unmet(self, current: Goal | None) -> list[Goal]:
        """The goals worth pursuing, best first."""
        allowed = (goal for goal in self.goals if (goal is current or goal.to_enter()) and goal.to_stay())
        unmet = (goal for goal in allowed if not self.holds(goal.want))
        return sorted(unmet, key=lambda goal: (-goal.rank(), goal.last_turn))

    def better_than(self, goal: Goal) -> list[Goal]:
        return [other for other in self.unmet(goal) if other.rank() > goal.rank() + self.margin]

    def first_plan(self, goals: list[Goal]) -> tuple[Goal, list[Action]] | None:
        return next(((goal, steps) for goal in goals if (steps := self.plan_for(goal))), None)

    def adopt(self, goal: Goal, steps: list[Action]) -> Status:
        if self.agent.triggers.act_on(goal.to_enter.triggers):
            self.agent.count("triggers: acted on by a goal")
        self.goal, self.plan, self.planned_in = goal, Plan(steps, self.watched()), self.agent.clock.tick
        return None

    def drop_plan(self) -> Status:
        self.plan.abandon()
        return None

    def drop_goal(self) -> Status:
        self.goal = None
        return self.drop_plan()

    def end_turn(self, goal: Goal) -> Status:
        """The goal is met, its plan is used up, or every route has failed."""
        goal.last_turn, goal.failed = 1 + max(other.last_turn for other in self.goals), set()
        self.drop_goal()
        return self.holds(goal.want) or None

    def outlook(self) -> Outlook:
        if self.all_met():
            return Outlook.GOALS_MET
        return Outlook.START if self.first_plan(self.unmet(None)) else Outlook.FAIL

    def enter(self) -> Status:
        self.goal, self.plan, self.planned_in, self.missed = None, Plan([], []), None, set()
        self.rounds.reset()
        return super().enter()

    def results(self) -> Status:
        self.rounds.begin_think()
        return super().results()

    def go_on(self) -> Status:
        status = None
        while status is None and self.is_between_children():
            if not self.plan.rest:
                if self.goal and self.holds(self.goal.want):
                    return self.end_turn(self.goal)
                if self.planned_in == self.agent.clock.tick:
                    self.rounds.wait()
                    return None
                if self.goal and self.goal.failed and self.search(self.goal, self.goal.failed) is None:
                    self.end_turn(self.goal)
                if not (found := self.first_plan(self.unmet(self.goal))):
                    return self.all_met()
                self.adopt(*found)
            status = self.start(self.plan.take_step())
        self.keep_target()
        return status

    def start(self, action: Action) -> Status:
        assert self.goal
        step = action.step_to_start(self.goal.failed)
        if not step or not self.holds(action.needs):
            return self.drop_plan()
        others = set(self.plan.steps) - {action}
        self.missed -= {other for other in others if any(map(other.works_towards, action.needs))}
        self.step, self.state_before_step = step, self.vocabulary.state()
        action.targets.choose(step.target)
        return self.launch(action.node)

    def advance(self) -> Status:
        status = super().advance()
        self.keep_target()
        return status

    def keep_target(self) -> None:
        if self.running:
            self.step.action.targets.end_think(keep=self.running.is_shielded())

    def apply(self, action: Action) -> None:
        blackboard = self.agent.blackboard
        for effect in action.gives:
            if effect.name in blackboard.values:
                blackboard.write(effect.name, effect.result(blackboard.values[effect.name]))

    def is_finishing(self, result: bool) -> bool:
        """Whether the action that has ended succeeded, and was the plan's last or has met the goal."""
        assert self.goal
        return result and (not self.plan.rest or self.holds(self.goal.want))

    def ended(self, result: bool) -> Status:
        return self.conclude_or_wait(result) if self.is_finishing(result) else self.take_result(result)

    def conclude(self, result: bool) -> Status:
        assert self.goal
        unseen = self.unseen() & self.deciding(self.actions)
        with self.aborts_turn():
            interrupted = unseen and self.first_plan(self.better_than(self.goal))
        if interrupted and not unseen & self.deciding(set(self.actions) - {self.step.action}):
            raise CloseCallError("a trigger that is named only inside a domain's action may outlast it")
        status = self.take_result(result)
        if interrupted:
            self.outlasted("a domain's action")
        return None if interrupted else status

    def take_result(self, result: bool) -> Status:
        assert self.goal
        goal, step, plan = self.goal, self.step, self.plan
        if result:
            step.action.targets.forgive()
        if result and step.action.apply:
            self.apply(step.action)
        state = self.vocabulary.state()
        goal_met = met(goal.want, state)
        next_let_down = plan.lets_down_next(step.action, state)
        all_needs = [need for action in self.actions for need in action.needs]
        absent = step.action.absent_effects(self.state_before_step, state, all_needs)
        missed = result and not goal_met and (next_let_down or plan.lets_down_later(absent, state))
        failed = not result or (missed and step.action in self.missed)
        self.missed = self.missed | {step.action} if missed else self.missed - {step.action}
        if failed:
            step.action.node.leave_out(self.retry_after)
            goal.failed.add(step)
        if goal_met or (result and not plan.rest):
            return self.end_turn(goal)
        return self.drop_plan() if failed or next_let_down else None

    def deciding(self, actions: Iterable[Action]) -> Names:
        return self.in_choice.union(*(action.in_sight for action in actions))

    def can_be_outlasted(self, result: bool) -> bool:
        return len(self.goals) > 1 and bool(self.deciding(self.actions)) and super().can_be_outlasted(result)

    def listens_to(self) -> Names:
        return self.rounds.triggers

    def due_abort(self) -> Abort | None:
        goal, under_way = self.goal, self.step if self.running else None
        if not goal or not (under_way or self.plan.rest):
            return None
        if not goal.to_stay():
            return self.drop_goal
        if found := self.first_plan(self.better_than(goal)):
            return self.switch_to(*found, under_way)
        if self.watched() == self.plan.watched:
            return None
        steps = self.plan_for(goal, under_way)
        if steps is None:
            return self.drop_plan
        return self.switch_to(goal, steps, under_way) if steps else lambda: self.end_turn(goal)

    def switch_to(self, goal: Goal, steps: list[Action], under_way: Step | None) -> Abort | None:
        """A new plan that begins with the running action needs no abort."""
        if not under_way or steps[0] is not under_way.action:
            return lambda: self.adopt(goal, steps)
        self.adopt(goal, steps)
        self.plan.take_step()
        return None
