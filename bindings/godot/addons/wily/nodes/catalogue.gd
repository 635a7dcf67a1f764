@tool
extends RefCounted
## The names that the inspector offers.

## The library of each of the project's folders that has assets. The editor's plugin keeps it up to date.
static var folders: Array[WilyLibrary] = []


## A character's own scene has no world, so it is offered all that the project has.
static func libraries_for(world: WilyWorld) -> Array[WilyLibrary]:
	var libraries := folders.duplicate()
	if world:
		libraries.assign([world.get_library()])
	return libraries


## Makes a property a list of what that method of [WilyLibrary] gives. Another name can still be typed.
static func offer(property: Dictionary, world: WilyWorld, method: StringName) -> void:
	var names: Dictionary[String, bool] = {}
	for library: WilyLibrary in libraries_for(world):
		for each: String in library.call(method):
			names[each] = true
	property.hint = PROPERTY_HINT_ENUM_SUGGESTION
	property.hint_string = ",".join(names.keys())
