@tool
extends RefCounted
## Shows keys in the inspector. Only those that are ticked are kept, in the node's [code]initial_keys[/code], so that
## the others follow the asset's defaults.

const PREFIX := "key_"
const NONE: Array[Dictionary] = []


static func list(keys: Array[Dictionary], initial: Dictionary) -> Array[Dictionary]:
	var properties: Array[Dictionary] = [
		{name = "Keys", type = TYPE_NIL, hint_string = PREFIX, usage = PROPERTY_USAGE_GROUP}
	]
	for key: Dictionary in keys:
		var values: PackedStringArray = key["values"]
		var tick := PROPERTY_USAGE_CHECKED if initial.has(key.name) else PROPERTY_USAGE_NONE
		var property := {name = PREFIX + key.name, type = key.type}
		property.usage = PROPERTY_USAGE_EDITOR | PROPERTY_USAGE_CHECKABLE | tick
		if not values.is_empty():
			property.merge({hint = PROPERTY_HINT_ENUM, hint_string = ",".join(values)})
		properties.append(property)
	return properties


static func read(property: String, get_keys: Callable, initial: Dictionary) -> Variant:
	if property.begins_with(PREFIX):
		for key: Dictionary in get_keys.call():
			if PREFIX + key.name == property:
				return initial.get(key.name, type_convert(key.default, key.type))
	return null


## Null is what the inspector writes when the tick is taken off.
static func write(node: Node, property: String, value: Variant) -> bool:
	if not property.begins_with(PREFIX):
		return false
	# A copy, since the instances of a scene share its dictionary.
	var initial: Dictionary = node.get(&"initial_keys").duplicate()
	var key := property.trim_prefix(PREFIX)
	var was_ticked := initial.has(key)
	initial[key] = value
	if value == null:
		initial.erase(key)
	node.set(&"initial_keys", initial)
	if was_ticked != initial.has(key):
		node.notify_property_list_changed()
	return true


static func make_keys(node: Node, initial: Dictionary) -> WilyKeys:
	var keys := WilyKeys.new()
	if not Engine.is_editor_hint():
		apply(node, initial, keys)
	return keys


static func apply(node: Node, initial: Dictionary, keys: WilyKeys) -> void:
	for key: String in initial:
		var value: Variant = initial[key]
		if value is NodePath:
			value = node.get_node(value) if value else null
		keys.write(key, value)
