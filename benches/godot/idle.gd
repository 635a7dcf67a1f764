extends SceneTree
## What 2,000 idle agents add to a frame, against a trivial `_physics_process` on each of as many nodes.
##
## Each is measured over the same bodies with neither. The three take turns, and each has its median round.

const COUNT := 2000
const ASSET := """wily: 1
keys: { alarm: bool }
actions: { stand: {}, flee: {} }
trees: { idler: { priority: [{ while: alarm, do: flee }, { do: stand }] } }
"""


class Ticking:
	extends Node3D

	var age := 0.0

	func _physics_process(delta: float) -> void:
		age += delta


class Level:
	extends Node

	var standing := 0

	func do_stand(run: WilyRun) -> void:
		standing += 1
		await run.forever()


## The arguments after `--` are the rounds, and the frames in each.
func _initialize() -> void:
	var counts := Array(OS.get_cmdline_user_args()).map(func(word: String) -> int: return int(word))
	var times := {bare = [], ticking = [], agents = []}
	for turn: int in counts[0]:
		for kind: String in times:
			times[kind].append(await _measure(kind, counts[1]))
	for kind: String in times:
		times[kind].sort()
		times[kind] = times[kind][counts[0] / 2]
		print("%s: %.1f microseconds a frame" % [kind, times[kind]])
	print("agents over ticking: %.3f" % ((times.agents - times.bare) / (times.ticking - times.bare)))
	quit()


func _measure(kind: String, frames: int) -> float:
	var level := _build(kind)
	root.add_child(level)
	for frame: int in 10:
		await physics_frame
	assert(level.standing == (COUNT if kind == "agents" else 0))
	var began := Time.get_ticks_usec()
	for frame: int in frames:
		await physics_frame
	var microseconds := float(Time.get_ticks_usec() - began) / frames
	level.free()
	return microseconds


func _build(kind: String) -> Level:
	var level := Level.new()
	if kind == "agents":
		var world := WilyWorld.new()
		world.assets = [WilyAsset.new()]
		world.assets[0].bytes = ASSET.to_utf8_buffer()
		level.add_child(world)
	for index: int in COUNT:
		var body := Ticking.new() if kind == "ticking" else Node3D.new()
		body.position.x = index
		if kind == "agents":
			var agent := WilyAgent3D.new()
			agent.brain = "idler"
			body.add_child(agent)
		level.add_child(body)
	return level
