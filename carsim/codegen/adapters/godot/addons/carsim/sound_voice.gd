extends RefCounted
## One loop or one-shot of a sound.json, with the curves that give its volume and pitch.

static var _loaded := {}

## An AudioStreamPlayer or an AudioStreamPlayer3D, which have no base class in common.
var player: Node
var is_engine := false

var _streams: Array[AudioStreamWAV] = []
var _turn := 0
var _gain := 1.0
var _gains: Array[Dictionary] = []
var _pitches: Array[Dictionary] = []
var _is_paused := false


func _init(entry: Dictionary, folder: String, output: Node) -> void:
	player = output
	is_engine = entry.voice == "engine"
	_gain = entry.gain
	for curve: Dictionary in entry.gains:
		_gains.append(_as_grid(curve))
	for curve: Dictionary in entry.get("pitches", []):
		_pitches.append(_as_grid(curve))
	for file: String in entry.get("files", [entry.get("file")]):
		_streams.append(_stream(folder.path_join(file), "file" in entry))


## Plays the next of its files.
func start(cue: Dictionary) -> void:
	player.set(&"stream", _streams[_turn % _streams.size()])
	_turn += 1
	player.call(&"play")
	follow(cue)


func follow(cue: Dictionary) -> void:
	var gain := _gain * _product(_gains, cue)
	# Never pause engine layers. They must stay in phase, or they would cancel in a cross-fade.
	var rests := gain == 0.0 and not is_engine
	if rests != _is_paused:
		_is_paused = rests
		player.set(&"stream_paused", rests)
	player.set(&"volume_db", linear_to_db(maxf(gain, 1e-6)))
	if not rests:
		player.set(&"pitch_scale", maxf(_product(_pitches, cue), 0.001))


## Converts a curve of one cue field to a grid with one row.
static func _as_grid(curve: Dictionary) -> Dictionary:
	if "points" not in curve:
		return curve
	var grid := {"by": [curve.by, ""], "xs": [], "ys": [0.0], "values": [[]]}
	var xs: Array = grid.xs
	var row: Array = grid.values[0]
	for point: Array in curve.points:
		xs.append(point[0])
		row.append(point[1])
	return grid


static func _product(grids: Array[Dictionary], cue: Dictionary) -> float:
	var product := 1.0
	for grid in grids:
		var xs: Array = grid.xs
		var ys: Array = grid.ys
		var x := _place(xs, cue, grid.by[0])
		var y := _place(ys, cue, grid.by[1])
		var below: Array = grid.values[floori(y)]
		var above: Array = grid.values[ceili(y)]
		product *= lerpf(_between(below, x), _between(above, x), y - floorf(y))
		if product == 0.0:
			break
	return product


## The position of a cue field's value in a sorted list, as a fractional index.
static func _place(rising: Array, cue: Dictionary, field: Variant) -> float:
	var value: float = cue.get(field, 0.0)
	var next := rising.bsearch(value)
	if next == 0 or next == rising.size():
		return maxf(next - 1.0, 0.0)
	var low: float = rising[next - 1]
	var high: float = rising[next]
	return next - 1.0 + (value - low) / (high - low)


static func _between(row: Array, place: float) -> float:
	var low: float = row[floori(place)]
	var high: float = row[ceili(place)]
	return lerpf(low, high, place - floorf(place))


## Reads the file directly if it exists, or else uses Godot's import. Cars share the stream.
static func _stream(path: String, is_loop: bool) -> AudioStreamWAV:
	if not FileAccess.file_exists(path):
		return load(path)
	var key := [path, FileAccess.get_modified_time(path)]
	var known: WeakRef = _loaded.get(key)
	if known and known.get_ref():
		return known.get_ref()
	var stream := AudioStreamWAV.load_from_file(path)
	if is_loop:
		# Godot plays the frame at the loop's end in place of the first one.
		stream.loop_mode = AudioStreamWAV.LOOP_FORWARD
		stream.loop_end = roundi(stream.get_length() * stream.mix_rate)
		stream.data += stream.data.slice(0, 4)
	_loaded[key] = weakref(stream)
	return stream
