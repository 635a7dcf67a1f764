extends RefCounted
## Puts names in place of entities' numbers in a snapshot's rows, for the editor's tab.


static func apply(rows: Array, runtime: WilyRuntime) -> void:
	for row: Dictionary in rows:
		var shown := ""
		if row.kind == "key" and runtime.holds_entities(row.name):
			shown = _name_all(row.value, runtime)
			row.value = shown
		elif row.has("entity") and row.kind != "target":
			var number := str(int(row.entity))
			shown = _name_one(number, runtime)
			row.name = row.name.replace("[%s]" % number, "[%s]" % shown)
		# The detail may begin with that same name.
		if shown and row.has("detail"):
			row.detail = "" if row.detail == shown else row.detail.trim_prefix(shown + ", ")


## Takes `7`, or `[7, 8, and 3 more]`.
static func _name_all(value: String, runtime: WilyRuntime) -> String:
	if not value.begins_with("["):
		return _name_one(value, runtime)
	var items := Array(value.trim_prefix("[").trim_suffix("]").split(", "))
	return "[%s]" % ", ".join(items.map(_name_one.bind(runtime)))


static func _name_one(text: String, runtime: WilyRuntime) -> String:
	var found := runtime.get_entity_name(text.to_int()) if text.is_valid_int() else ""
	return found if found else text
