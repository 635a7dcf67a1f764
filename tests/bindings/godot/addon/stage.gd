extends Node
## A level for one test. As the world's parent, it performs the actions that it has methods for.

const Check := preload("../support/check.gd")

var check: Check
var world: WilyWorld
## Each start as `+name`, and each end as `-name` and how.
var calls: Array[String] = []


static func asset_of(text: String) -> WilyAsset:
	var asset := WilyAsset.new()
	asset.bytes = ("wily: 1\n" + text).to_utf8_buffer()
	return asset


func begin(text: String, is_2d := false, mode := WilyWorld.UpdateMode.MANUAL) -> void:
	world = WilyWorld.new()
	world.name = "Wily"
	world.assets = [asset_of(text)]
	world.is_2d = is_2d
	world.update_mode = mode
	add_child(world)


## An agent whose body is not in the tree yet.
func make(body_name: String, role: Dictionary, body: Node = null) -> WilyAgent:
	var agent: WilyAgent = WilyAgent2D.new() if world.is_2d else WilyAgent3D.new()
	if body == null:
		body = Node2D.new() if world.is_2d else Node3D.new()
	body.name = body_name
	for property: String in role:
		(body if property == "position" else agent).set(property, role[property])
	body.add_child(agent)
	agent.action_started.connect(func(run: WilyRun) -> void: calls.append("+" + run.action))
	agent.action_ended.connect(_on_action_ended)
	return agent


func spawn(body_name: String, role: Dictionary, body: Node = null) -> WilyAgent:
	var agent := make(body_name, role, body)
	add_child(agent.get_parent())
	return agent


func play(steps := 1) -> void:
	for step: int in steps:
		world.step(0.1)


func frames(count: int) -> void:
	for frame: int in count:
		await get_tree().physics_frame


## What the program prints. It must succeed.
func wily(arguments: PackedStringArray) -> String:
	var output: Array[String] = []
	check.equal(OS.execute("wily", arguments, output, true), 0)
	return "".join(output)


## The calls since this was last asked.
func expect_calls(wanted: String) -> void:
	check.equal(" ".join(calls), wanted)
	calls.clear()


func do_idle(run: WilyRun) -> void:
	await run.forever()


func do_flee(run: WilyRun) -> void:
	await run.forever()


func _on_action_ended(run: WilyRun) -> void:
	calls.append("-%s:%s" % [run.action, run.stop_reason if run.stop_reason else run.succeeded])
