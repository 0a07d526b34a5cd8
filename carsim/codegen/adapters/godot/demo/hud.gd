extends Control
## The speedometer, the keys, and messages about the tune.

const Car := preload("../addons/carsim/car.gd")
const KEYS := [
	["W A S D", "drive"],
	["Space", "drift"],
	["Shift, Q", "boost and jump, if it can"],
	["I J K L U O", "turn in the air"],
	["R, F, N", "restart, recover, next spawn"],
	["F1", "show or hide this"],
]
const DIAL_RADIUS := 84.0
const DIAL_START := 0.75 * PI
const DIAL_SWEEP := 1.5 * PI
const MESSAGE_S := 2.5
const SHADE := Color(0.06, 0.07, 0.12, 0.62)
const FAINT := Color(1.0, 1.0, 1.0, 0.7)
const AMBER := Color(1.0, 0.72, 0.2)
const RED := Color(1.0, 0.3, 0.25)
const BLUE := Color(0.3, 0.8, 1.0)

@export var car: Car

var shows_help := true

var _message := ""
var _message_s := 0.0
var _has_driven := false
var _card := StyleBoxFlat.new()


func _ready() -> void:
	_card.bg_color = SHADE
	_card.set_corner_radius_all(10)
	car.tuned.connect(say.bind("New tune"))
	car.landed.connect(_on_landed)


func _process(delta: float) -> void:
	_message_s -= delta
	if car.speed_mps > 12.0 and not _has_driven:
		_has_driven = true
		shows_help = false
	queue_redraw()


func _draw() -> void:
	_draw_dial(size - Vector2.ONE * (DIAL_RADIUS + 34.0))
	if shows_help:
		_draw_keys(Vector2(24.0, size.y - 48.0 - 26.0 * KEYS.size()))
	if car.tune_error:
		_draw_message(car.tune_error, RED.lightened(0.4))
	elif _message_s > 0.0:
		_draw_message(_message, Color.WHITE)


func say(message: String) -> void:
	_message = message
	_message_s = MESSAGE_S


func _on_landed(air_s: float, _impact_mps: float) -> void:
	if air_s > 1.0:
		say("%.1f s in the air" % air_s)


func _draw_dial(centre: Vector2) -> void:
	var revs := clampf(car.rpm / car.rig.model.tune.drivetrain.redline_rpm, 0.0, 1.0)
	draw_circle(centre, DIAL_RADIUS + 14.0, SHADE, true, -1.0, true)
	_draw_gauge(centre, DIAL_RADIUS, revs, AMBER.lerp(RED, smoothstep(0.8, 0.97, revs)), 9.0)
	if car.rig.model.tune.boost.strength_mps2 > 0.0:
		_draw_gauge(centre, DIAL_RADIUS - 13.0, car.boost_left, BLUE, 5.0)
	_write(centre + Vector2(0.0, 12.0), str(roundi(car.speed_mps * 3.6)), 54, Color.WHITE)
	_write(centre + Vector2(0.0, 35.0), "km/h", 16, FAINT)
	_write(centre + Vector2(0.0, 76.0), "R" if car.gear < 0 else str(car.gear), 28, AMBER)
	if car.drifting:
		_write(centre + Vector2(0.0, -42.0), "%d°" % absf(car.slip_deg), 18, BLUE)


func _draw_gauge(centre: Vector2, radius: float, share: float, color: Color, width: float) -> void:
	var track := Color(1.0, 1.0, 1.0, 0.16)
	draw_arc(centre, radius, DIAL_START, DIAL_START + DIAL_SWEEP, 48, track, width, true)
	draw_arc(centre, radius, DIAL_START, DIAL_START + DIAL_SWEEP * share, 48, color, width, true)


func _draw_keys(corner: Vector2) -> void:
	var font := get_theme_default_font()
	draw_style_box(_card, Rect2(corner, Vector2(372.0, 24.0 + 26.0 * KEYS.size())))
	for row in KEYS.size():
		var left := corner + Vector2(16.0, 31.0 + 26.0 * row)
		draw_string(font, left, str(KEYS[row][0]), HORIZONTAL_ALIGNMENT_LEFT, -1, 16, AMBER)
		draw_string(font, left + Vector2(108.0, 0.0), str(KEYS[row][1]))


func _draw_message(message: String, color: Color) -> void:
	var font := get_theme_default_font()
	var align := HORIZONTAL_ALIGNMENT_LEFT
	var width := 0.7 * size.x
	var box := font.get_multiline_string_size(message, align, width, 20)
	var corner := Vector2((size.x - box.x) / 2.0, 34.0)
	draw_style_box(_card, Rect2(corner, box).grow_individual(18.0, 8.0, 18.0, 8.0))
	corner.y += font.get_ascent(20)
	draw_multiline_string(font, corner, message, align, width, 20, -1, color)


## Draws text that is centred on `point`, with its baseline there.
func _write(point: Vector2, text: String, height: int, color: Color) -> void:
	var left := point - Vector2(DIAL_RADIUS, 0.0)
	var centred := HORIZONTAL_ALIGNMENT_CENTER
	draw_string(get_theme_default_font(), left, text, centred, 2.0 * DIAL_RADIUS, height, color)
