@tool
class_name WilyCallMethod
extends WilyAction
## Calls a method, with the action's arguments in the order declared. It fails if the method returns false.
##
## The method may await, but is not told if the action is stopped.

## Leave it empty for the agent's body.
@export var target: Node
@export var method := &""


func perform(run: WilyRun) -> Variant:
	if not is_instance_valid(target) and not is_same(target, null):
		return refuse(run, "its target has been freed")
	var object := target if target else run.agent.body
	if not object.has_method(method):
		return refuse(run, "%s has no method `%s`" % [object.name, method])
	return await object.callv(method, run.args.values())
