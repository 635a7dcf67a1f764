class_name WilyRun
extends RefCounted
## One run of an action, from its start to its end.
##
## Await what [method wait], [method frame], [method until] and [method forever] give. Each gives true, or false once
## the brain stops the action: then clean up and return. After any other [code]await[/code], test [member is_running].

## An action with [code]track: true[/code] has new [member args].
signal updated
## Emitted once, however it ends.
signal ended

const Clock := preload("clock.gd")
const Wait := preload("wait.gd")

## Its name in the asset.
var action: StringName
## By the names of the action's parameters.
var args: Dictionary
var agent: WilyAgent
var is_running := true
## Why the brain stopped it, such as [code]takeover[/code] or [code]timeout[/code]. Empty if it was finished.
var stop_reason: StringName
## Whether it was finished with success.
var succeeded := false
## The seconds of the world's present step.
var delta: float:
	get:
		return _clock.delta

var _clock: Clock
var _waits: Array[Wait] = []


func _init(clock: Clock) -> void:
	_clock = clock


## Ends it now. Returning from the action's method does the same. Make the action's effects true first.
func finish(with_success := true) -> void:
	if is_running:
		succeeded = with_success
		end(&"")


## In the world's time, which stands still in a pause. It also serves to wind down after a stop.
func wait(seconds: float) -> Signal:
	var made := _make_wait()
	_clock.after(seconds, made)
	return made.ended


## The next step.
func frame() -> Signal:
	var made := _make_wait()
	_clock.in_next_frame(made)
	return made.ended


## Any signal, such as an animation's end.
func until(event: Signal) -> Signal:
	var made := _make_wait()
	var end_it := func(..._values: Array) -> void: made.end()
	event.connect(end_it)
	made.ended.connect(_let_go.bind(event, end_it).unbind(1), CONNECT_ONE_SHOT)
	return made.ended


## For an action that goes on until it is stopped, or until [method finish] is called.
func forever() -> Signal:
	return _make_wait().ended if is_running else frame()


## For the addon's own use.
func end(reason: StringName) -> void:
	is_running = false
	stop_reason = reason
	ended.emit()
	for each: Wait in _waits:
		each.goes_on = false
		each.end()
	_waits.clear()
	# A lambda that uses the run would keep it alive.
	for connection: Dictionary in ended.get_connections() + updated.get_connections():
		connection.signal.disconnect(connection.callable)


func _make_wait() -> Wait:
	var made := Wait.new()
	made.goes_on = is_running
	if is_running:
		while not _waits.is_empty() and _waits[-1].is_over:
			_waits.pop_back()
		_waits.append(made)
	return made


static func _let_go(event: Signal, listener: Callable) -> void:
	if event.get_object() and event.is_connected(listener):
		event.disconnect(listener)
