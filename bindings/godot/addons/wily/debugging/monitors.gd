extends Node
## Adds Wily's figures, summed over the worlds, to the debugger's Monitors.

const STATS: Dictionary[StringName, String] = {
	&"Wily/Agents": "agents",
	&"Wily/Agents Woken": "agents_woken",
	&"Wily/Agents Waiting": "agents_waiting",
	&"Wily/Searches Waiting": "searches_waiting",
	&"Wily/Queries Waiting": "queries_waiting",
}
const STEP := &"Wily/Step"

static var _count := 0


func _enter_tree() -> void:
	_count += 1
	if _count == 1:
		Performance.add_custom_monitor(STEP, _step_seconds, [], Performance.MONITOR_TYPE_TIME)
		for id: StringName in STATS:
			Performance.add_custom_monitor(id, _total, [STATS[id]])


func _exit_tree() -> void:
	_count -= 1
	if _count == 0:
		for id: StringName in STATS.keys() + [STEP]:
			Performance.remove_custom_monitor(id)


static func _total(stat: String) -> int:
	var total := 0
	for world: WilyWorld in _worlds():
		total += world.runtime.get_stats()[stat] if world.runtime else 0
	return total


static func _step_seconds() -> float:
	var total := 0.0
	for world: WilyWorld in _worlds():
		total += world.step_usec / 1e6
	return total


static func _worlds() -> Array[Node]:
	return (Engine.get_main_loop() as SceneTree).get_nodes_in_group(WilyWorld.GROUP)
