extends RefCounted
## Carries out what a world's agents decide. Any script that it calls may free agents, reload or restore.

const Clock := preload("clock.gd")
## What is left of a longer chain of instant actions waits for the next step.
const MAX_SETTLES := 64

var runtime: WilyRuntime
## By their bodies' instance ids.
var agents: Dictionary[int, WilyAgent] = {}

var _clock := Clock.new()
## By ticket.
var _running: Dictionary[int, WilyRun] = {}
## Those whose slow stops the world awaits, until their methods return.
var _winding_down: Dictionary[int, WilyRun] = {}
var _bindings: Dictionary[Array, Array] = {}
var _reported: Dictionary[String, bool] = {}
## Goes up at each restore, after which tickets and queries have their numbers again.
var _era := 0
var _is_replacing_world := false
var _has_news := false
var _is_stepping := false


func step(seconds: float) -> void:
	if _is_stepping:
		push_error("A world cannot be stepped from inside its own step")
		return
	_is_stepping = true
	_clock.advance(seconds)
	_copy_bound_keys()
	_carry_out(runtime.step(seconds))
	var settles := 0
	while _has_news and settles < MAX_SETTLES:
		settles += 1
		_carry_out(runtime.settle())
	_is_stepping = false


func agent_of(body: Object) -> WilyAgent:
	return agents.get(body.get_instance_id()) if body else null


func sync_agents(from_save := false) -> void:
	_reported.clear()
	for agent: WilyAgent in agents.values():
		agent.sync(from_save)


## Goes on from a restored world.
func resume(requests: Array[Dictionary]) -> void:
	_era += 1
	_is_replacing_world = true
	_abandon_all(&"reloaded")
	_is_replacing_world = false
	sync_agents(true)
	_carry_out(requests)


## No script hears of it, since the level may be only half moved.
func renew_arguments(actions: Array[Dictionary]) -> void:
	for action: Dictionary in actions:
		if _running.has(action.id):
			_running[action.id].args = action.args


## For a world that is being freed.
func close() -> void:
	_abandon_all(&"despawned")
	_clock.close()


func bind_key(keys: WilyKeys, key: StringName, object: Object, property: NodePath) -> void:
	_bindings[[keys.get_instance_id(), key]] = [weakref(keys), weakref(object), property]


func _copy_bound_keys() -> void:
	if _bindings.is_empty():
		return
	for bound: Array in _bindings.keys():
		var keys: WilyKeys = _bindings[bound][0].get_ref()
		var object: Object = _bindings[bound][1].get_ref()
		if not (keys and object and keys.write(bound[1], object.get_indexed(_bindings[bound][2]))):
			_bindings.erase(bound)


func _abandon_all(reason: StringName) -> void:
	_winding_down.clear()
	for run: WilyRun in _running.values():
		if run.is_running:
			run.end(reason)


func _carry_out(requests: Array[Dictionary]) -> void:
	_has_news = false
	var era := _era
	for request: Dictionary in requests:
		if era != _era:
			return
		if request.kind == "stop":
			_stop(request)
			continue
		var agent := agent_of(request.body) if is_instance_valid(request.body) else null
		if agent == null or not agent.is_present():
			continue
		match request.kind:
			"start":
				_start(agent, request)
			"update":
				_update(request)
			"ask":
				_ask(agent, request)
			"sight":
				_look(agent, request)


func _start(agent: WilyAgent, request: Dictionary) -> void:
	var run := WilyRun.new(_clock)
	run.action = request.name
	run.args = request.args
	run.agent = agent
	run.ended.connect(_on_ended.bind(request.id))
	_running[request.id] = run
	var node := WilyAction.find(agent, run.action)
	var perform := node.perform if node else agent.find_method("do_" + run.action)
	agent.add_run(run)
	if run.is_running and perform.is_valid():
		var result: Variant = await perform.call(run)
		run.finish(result is not bool or result)
	elif run.is_running:
		_report(agent, "`%s` fails, since no WilyAction and no method do_%s performs it" % [run.action, run.action])
		run.finish(false)
	if _winding_down.get(request.id) == run:
		_acknowledge(request.id)


func _on_ended(ticket: int) -> void:
	var run := _running[ticket]
	_running.erase(ticket)
	if run.stop_reason.is_empty() and not _is_replacing_world:
		run.agent.update_pose()
		runtime.finish(ticket, run.succeeded)
		_has_news = true
	run.agent.remove_run(run)


func _update(request: Dictionary) -> void:
	var run: WilyRun = _running.get(request.id)
	if run:
		run.args = request.args
		run.updated.emit()


func _stop(request: Dictionary) -> void:
	var run: WilyRun = _running.get(request.id)
	if run:
		if request.stops_slowly:
			_winding_down[request.id] = run
		run.end(request.reason)
	elif request.stops_slowly:
		_acknowledge(request.id)


func _acknowledge(ticket: int) -> void:
	_winding_down.erase(ticket)
	runtime.acknowledge_stop(ticket)
	_has_news = true


func _ask(agent: WilyAgent, request: Dictionary) -> void:
	var method := agent.find_method("ask_" + request.name)
	if not method.is_valid():
		_report(agent, "`%s` gets no answer, since there is no method ask_%s" % [request.name, request.name])
		return
	var era := _era
	var answer: Variant = await method.callv(request.args.values())
	if era == _era:
		runtime.answer(request.id, request.name, answer)
		_has_news = true


func _look(agent: WilyAgent, request: Dictionary) -> void:
	var method := agent.find_method(&"can_see")
	var target: Node = request.target if is_instance_valid(request.target) else null
	var look := method if method.is_valid() else agent.has_clear_line
	runtime.answer_sight(request.id, look.call(request.from, request.to, target))
	_has_news = true


## Once, since it would otherwise come in every step and for every agent.
func _report(agent: WilyAgent, mistake: String) -> void:
	if not _reported.has(mistake):
		_reported[mistake] = true
		push_error("%s: %s" % [agent.body.name, mistake])
