extends RefCounted
## A world's time, for the actions that wait. It costs nothing until one is due.

const Wait := preload("wait.gd")
## Sums of frames fall a little short of the times that they should make.
const SLACK := 1e-6

## The seconds of the present step.
var delta := 0.0

var _now := 0.0
var _next_frame: Array[Wait] = []
## Sorted by time, side by side.
var _times := PackedFloat64Array()
var _alarms: Array[Wait] = []
var _alarms_after_sweep := 0


func advance(seconds: float) -> void:
	delta = seconds
	_now += seconds
	var count := _times.bsearch(_now + SLACK, false)
	if count == 0 and _next_frame.is_empty():
		return
	var due := _next_frame
	_next_frame = []
	if count > 0:
		due.append_array(_alarms.slice(0, count))
		_times = _times.slice(count)
		_alarms = _alarms.slice(count)
	for wait: Wait in due:
		wait.end()


## Ends every wait, for a world that is being freed.
func close() -> void:
	for wait: Wait in _next_frame + _alarms:
		wait.end()


func in_next_frame(wait: Wait) -> void:
	_next_frame.append(wait)


func after(seconds: float, wait: Wait) -> void:
	var place := _times.bsearch(_now + seconds, false)
	_times.insert(place, _now + seconds)
	_alarms.insert(place, wait)
	if _alarms.size() > 2 * _alarms_after_sweep:
		_sweep()


## Drops the alarms of stopped actions, which may not be due for a long time.
func _sweep() -> void:
	var kept := range(_alarms.size()).filter(func(index: int) -> bool: return not _alarms[index].is_over)
	_times = PackedFloat64Array(kept.map(func(index: int) -> float: return _times[index]))
	_alarms.assign(kept.map(func(index: int) -> Wait: return _alarms[index]))
	_alarms_after_sweep = kept.size()
