"""The cards above and below a watched manoeuvre: what it is, its controls, and its charts."""

from imgui_bundle import imgui, implot

from carsim.app.tuning.metrics.row import STALE_OPACITY, label_of, with_unit
from carsim.app.tuning.metrics.stage import NEW_COLOR, OLD_COLOR, ManoeuvreStage
from carsim.app.tuning.plot_style import dot_style, line_style
from carsim.app.tuning.plots import BARE_PLOT
from carsim.app.window.theme import ACCENT, FIXED_WINDOW, MARGIN, MUTED, TEXT, Color, faded, font
from carsim.lab.catalogue import GROUPS, needed
from carsim.lab.live.rows import MetricRow
from carsim.lab.live.tasks import ManoeuvreClip
from carsim.lab.live.watching import Take, Watching
from carsim.lab.manoeuvre import Reading

RATES = {"¼×": 0.25, "1×": 1.0, "4×": 4.0}
CHARTS_HEIGHT = 176.0

_FITTED_AXIS = implot.AxisFlags_.auto_fit | implot.AxisFlags_.no_highlight
_FONT_SIZE = 13.0


def draw_heading(
    watching: Watching, row: MetricRow, apart_m: float, left: float
) -> tuple[float, bool]:
    """Returns where the card ends, and whether its Close was pressed."""
    group = next(group for group in GROUPS if row.metric in group.metrics)
    # A group's method names the speed of its fastest measurement.
    own_mps = needed([row.metric.name])[0].usual_mps or 1.0
    faster = max(each.usual_mps or 0.0 for each in group.measurements) / own_mps
    speeds_mps = [faster * each for each in (row.saved_speed_mps, row.speed_mps) if each]
    imgui.set_next_window_pos((left, MARGIN))
    imgui.set_next_window_size((imgui.get_io().display_size.x - MARGIN - left, 0))
    imgui.begin("Watched", flags=FIXED_WINDOW)
    imgui.align_text_to_frame_padding()
    imgui.push_font(font(bold=True), 0.0)
    imgui.text_colored(ACCENT, group.title.upper())
    imgui.pop_font()
    if watching.old and apart_m >= 1.0:
        imgui.same_line(spacing=16)
        imgui.text_colored(MUTED, f"{apart_m:.0f} m apart")
    imgui.same_line(imgui.get_window_width() - 74)
    closed = imgui.button("Close", (60, 0))
    imgui.push_text_wrap_pos(0.0)
    imgui.text_colored(MUTED, group.method_at(*speeds_mps))
    imgui.text_colored(TEXT, label_of(row))
    if watching.old:
        imgui.same_line(spacing=16)
        imgui.text_colored(OLD_COLOR, f"saved {_text(row, row.saved)}")
    imgui.same_line(spacing=16)
    color = faded(NEW_COLOR, STALE_OPACITY if row.is_stale else 1.0)
    imgui.text_colored(color, f"now {_text(row, row.reading)}")
    if isinstance(row.reading, str) or watching.new.problem:
        imgui.text_colored(MUTED, watching.new.problem or str(row.reading))
    elif not watching.old:
        imgui.text_colored(MUTED, "Drag a slider to see it beside the saved tune.")
    imgui.pop_text_wrap_pos()
    bottom = MARGIN + imgui.get_window_height()
    imgui.end()
    return bottom, closed


def draw_charts(watching: Watching, stage: ManoeuvreStage, left: float) -> float:
    """With the controls for playing. Returns where the card begins."""
    size = imgui.get_io().display_size
    top = size.y - MARGIN - CHARTS_HEIGHT
    imgui.set_next_window_pos((left, top))
    imgui.set_next_window_size((size.x - MARGIN - left, CHARTS_HEIGHT))
    imgui.push_style_var(imgui.StyleVar_.window_padding, (10, 8))
    imgui.begin("Watched charts", flags=FIXED_WINDOW)
    _controls(watching, stage)
    takes = [(watching.old, OLD_COLOR), (watching.new, NEW_COLOR)]
    clips = [(take.clip, _shade(take, color)) for take, color in takes if take and take.clip]
    imgui.push_font(imgui.get_font(), _FONT_SIZE)
    count = len(clips[0][0].charts)
    width = (imgui.get_content_region_avail().x + 8) / max(count, 1) - 8
    for number in range(count):
        if number:
            imgui.same_line()
        _chart(clips, number, watching.time_s, width)
    imgui.pop_font()
    imgui.end()
    imgui.pop_style_var()
    return top


def _text(row: MetricRow, reading: Reading | None) -> str:
    return "…" if reading is None else with_unit(row.metric, reading)


def _shade(take: Take, color: Color) -> Color:
    return faded(color, 0.6) if take.is_stale else color


def _controls(watching: Watching, stage: ManoeuvreStage) -> None:
    if imgui.button("Pause###play" if watching.playing else "Play###play", (58, 0)):
        watching.playing = not watching.playing
    imgui.same_line()
    names, rates = list(RATES), list(RATES.values())
    at = rates.index(watching.rate)
    if imgui.button(f"{names[at]}###rate", (40, 0)):
        watching.rate = rates[at - 1]
    imgui.set_item_tooltip("How fast it plays.")
    if watching.old and stage.lanes is not None:
        imgui.same_line()
        _, stage.lanes = imgui.checkbox("Lanes", stage.lanes)
        imgui.set_item_tooltip("Move the saved tune's car sideways, so that neither is hidden.")
    imgui.same_line()
    imgui.set_next_item_width(-1)
    seconds, clamp = watching.seconds, imgui.SliderFlags_.always_clamp.value
    _, time_s = imgui.slider_float(
        "##time", min(watching.time_s, seconds), 0, seconds, "%.1f s", clamp
    )
    if imgui.is_item_active():
        watching.time_s = time_s


def _chart(
    clips: list[tuple[ManoeuvreClip, Color]], number: int, time_s: float, width: float
) -> None:
    first = clips[0][0].charts[number]
    imgui.begin_child(f"chart {number}", (width, 0))
    fits = imgui.calc_text_size(first.title).x <= width
    imgui.text_colored(TEXT, first.title if fits else first.title.partition(",")[0])
    imgui.set_item_tooltip(f"{first.title}, over {first.x_label}")
    if imgui.calc_text_size(f"{first.title}  over {first.x_label}").x < width:
        imgui.same_line(spacing=5)
        imgui.text_colored(MUTED, f"over {first.x_label}")
    flags = BARE_PLOT | implot.Flags_.no_inputs | implot.Flags_.equal * first.is_map
    implot.push_style_var(implot.StyleVar_.fit_padding, imgui.ImVec2(0.03, 0.12))
    if implot.begin_plot("##chart", (-1, -1), flags):
        implot.setup_axes("", "", _FITTED_AXIS, _FITTED_AXIS)
        for clip, color in clips:
            chart = clip.charts[number]
            implot.plot_line("##line", chart.x, chart.y, line_style(color, 1.6))
            now = min(round(time_s / clip.row_s), len(chart.x) - 1)
            dot = dot_style(color, 3.5)
            implot.plot_scatter("##now", chart.x[now : now + 1], chart.y[now : now + 1], dot)
        implot.end_plot()
    implot.pop_style_var()
    imgui.end_child()
