"""Looking ahead into a machine."""

from ..nodes.node import Outlook
from .transitions import Position


def ignore(event: str) -> None:
    """What a look-ahead meets is not counted."""


def look_ahead(position: Position) -> Outlook:
    """Move `position` as an entry would, until something would start or the machine would end or wait."""
    goals_met = False
    while not position.has_visited(position.state):
        position.arrive()
        transition = position.due_now(ignore)
        if not transition:
            outlook = position.state.node.outlook()
            if outlook is Outlook.START:
                return outlook
            goals_met |= outlook is Outlook.GOALS_MET
            succeeded = outlook is not Outlook.FAIL
            transition = position.due(succeeded, ignore) or (None if succeeded else position.due(None, ignore))
            if not transition:
                return Outlook.START if outlook is Outlook.PASS else outlook
        if (result := position.follow(transition)) is not None:
            return Outlook.GOALS_MET if result and goals_met else Outlook.of(result)
    return Outlook.START
