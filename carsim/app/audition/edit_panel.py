"""The audition screen's right panel: saving and undo, and tabs for all that a pack holds."""

from collections.abc import Callable

from imgui_bundle import imgui

from carsim.app.audition.mixing import draw_channels, draw_problems
from carsim.app.audition.pack_editor import PackEditor
from carsim.app.audition.table_sliders import draw_effects, draw_recipe, draw_tone
from carsim.app.window.text import printable
from carsim.app.window.theme import ACCENT, TEXT
from carsim.audio.mix_levels import MAX_GAIN_DB, MIN_GAIN_DB
from carsim.audio.packs.entries import LayerEntry, SampleEntry


class EditPanel:
    def __init__(self, editor: PackEditor, save: Callable[[], None]) -> None:
        self._editor, self._save = editor, save
        self._chosen: tuple[object, tuple[str, int]] | None = None
        """The pack's path and the layer's place in it. Its name would change with its RPM label."""

    @property
    def layer(self) -> LayerEntry | None:
        """The one that is chosen, to inspect and to edit."""
        pack = self._editor.pack
        return next((each for each in pack.layers if (pack.path, each.place) == self._chosen), None)

    @layer.setter
    def layer(self, layer: LayerEntry | None) -> None:
        self._chosen = (self._editor.pack.path, layer.place) if layer else None

    def draw(self) -> bool:
        """Fills the current window. True if a layer's name was clicked."""
        editor, clicked = self._editor, None
        self._draw_buttons()
        draw_problems(editor.sound)
        if imgui.begin_tab_bar("tabs"):
            for title in ("Mix", "Recipe", "Tone", "Effects"):
                if imgui.begin_tab_item(title)[0]:
                    clicked = self._draw_tab(title)
                    imgui.end_tab_item()
            imgui.end_tab_bar()
        if clicked:
            self.layer = next((each for each in editor.pack.layers if each.name == clicked), None)
        return bool(clicked)

    def _draw_buttons(self) -> None:
        editor = self._editor
        pack, width = editor.pack, (imgui.get_content_region_avail().x - 24) / 4
        is_changed = (
            pack.is_edited or editor.sound.mix_levels.gains_db != editor.sound.pack.gains_db
        )
        title = printable(f"{pack.name:.26}{', not saved' * is_changed}")
        imgui.text_colored(ACCENT if is_changed else TEXT, title)
        for label, action, is_on in (
            ("Undo", editor.undo, editor.edits.can_undo),
            ("Redo", editor.redo, editor.edits.can_redo),
            ("Revert", editor.revert, is_changed),
            ("Save", self._save, True),
        ):
            imgui.begin_disabled(not is_on)
            is_clicked = imgui.button(label, (width, 0))
            imgui.end_disabled()
            imgui.same_line()
            if is_clicked:
                action()
        imgui.new_line()

    def _draw_tab(self, title: str) -> str | None:
        editor, layer = self._editor, self.layer
        if title == "Recipe":
            self.layer = draw_recipe(editor, layer)
        elif title == "Tone":
            self.layer = draw_tone(editor, layer)
        elif title == "Effects":
            draw_effects(editor)
        else:
            imgui.begin_child("channels")
            clicked = draw_channels(
                editor.sound, editor.stored.gains_db, layer.name if layer else ""
            )
            self._draw_samples()
            imgui.end_child()
            return clicked
        return None

    def _draw_samples(self) -> None:
        tables: dict[object, list[SampleEntry]] = {}
        for sample in self._editor.pack.samples:
            tables.setdefault(sample.place, []).append(sample)
        if tables:
            imgui.separator_text("Samples")
        for samples in tables.values():
            imgui.push_id(str(samples[0].place))
            self._draw_sample(samples)
            imgui.pop_id()

    def _draw_sample(self, samples: list[SampleEntry]) -> None:
        """One table, which may have several files."""
        editor, sample = self._editor, samples[0]
        paths = tuple(f"{each.source}: " for each in samples)
        warnings = [text for text in editor.sound.sample_warnings if text.startswith(paths)]
        label = " ".join(filter(None, (sample.voice, sample.surface, "!" * bool(warnings))))
        imgui.align_text_to_frame_padding()
        imgui.text_colored(ACCENT if warnings else TEXT, f" {label}")
        about = "\n".join(warnings or [each.source.name for each in samples])
        imgui.set_item_tooltip(printable(about).replace("%", "%%"))
        imgui.same_line(138)
        if imgui.button("X", (26, 0)):
            editor.remove(sample.place)
            return
        imgui.set_item_tooltip("Remove")
        imgui.same_line()
        imgui.set_next_item_width(-1)
        clamped = imgui.SliderFlags_.always_clamp
        changed, gain_db = imgui.slider_float(
            "##sample gain", sample.gain_db, MIN_GAIN_DB, MAX_GAIN_DB, "%+.1f dB", clamped
        )
        if changed:
            editor.change({sample.place: {"gain_db": round(gain_db, 1)}})
