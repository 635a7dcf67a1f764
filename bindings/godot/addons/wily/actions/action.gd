@tool
@abstract class_name WilyAction
extends Node
## Performs one of the asset's actions, as a child of a [WilyAgent].
##
## A method can also use one as a part of its own action: [code]await $Walk.perform(run)[/code].

const Catalogue := preload("../nodes/catalogue.gd")

## Its name in the asset. Leave it empty for one that only a method uses.
@export var action := ""

## It may await. To return false is failure, and anything else success. After a slow stop, the next action waits for it.
@abstract func perform(run: WilyRun) -> Variant


func _notification(what: int) -> void:
	# Its method could never return.
	if what == NOTIFICATION_PREDELETE and get_parent() is WilyAgent and find(get_parent(), action) == self:
		for run: WilyRun in get_parent().get_running_actions():
			if run.action == action:
				run.finish(false)


static func find(agent: WilyAgent, wanted: String) -> WilyAction:
	for child: Node in agent.get_children():
		if child is WilyAction and child.action == wanted:
			return child
	return null


## Pushes an error, and gives what fails an action.
func refuse(run: WilyRun, mistake: String) -> bool:
	push_error("%s: `%s` fails, since %s" % [run.agent.body.name, run.action, mistake])
	return false


func _validate_property(property: Dictionary) -> void:
	var agent := get_parent() as WilyAgent
	if Engine.is_editor_hint() and agent and property.name == "action":
		Catalogue.offer(property, agent.find_world_in_editor(), &"get_actions")
