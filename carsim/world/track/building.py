"""Assembles a track's parts. Where two are at the same height, the later one is on top."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from carsim.world.built import Built, Section
from carsim.world.meshes import joined
from carsim.world.surfaces import Color
from carsim.world.track import markings
from carsim.world.track.clearance import TrackClearance, clearance_of
from carsim.world.track.edges import (
    EMBANKMENT_M,
    KERB_WIDTH_M,
    WALL_FOOT_M,
    WALL_THICKNESS_M,
    Edge,
    end_faces,
)
from carsim.world.track.guides import guides
from carsim.world.track.land import TrackLand, land_around
from carsim.world.track.paving import paved, rows_of
from carsim.world.track.ribbon import Ribbon
from carsim.world.track.stretches import Stretches, StretchTable, stretches_of
from carsim.world.track.timing import course_of, gates_of, spawn_of, waypoints_of
from carsim.world.track.trees import trees_on

VERGE_M = 2.0
WALL_HEIGHT_M = 1.1
LINE_M = (-0.4, -0.2)
"""The two sides of an edge line, measured outward from the road's edge."""
RED, CONCRETE = (0.82, 0.16, 0.14), (0.8, 0.8, 0.78)
UNLINED = ("dirt", "grass", "sand", "ice")


class TrackStyle(NamedTuple):
    """The track's keys of the same names. A length of None is derived from the track's size."""

    surface: str
    color: Color | None
    kerbs: str
    walls: str
    wall_height_m: float | None
    wall_color: Color | None
    verge_m: float | None
    verge: str
    markings: bool
    land: str | None
    hills_m: float
    trees: int


def built_track(ribbon: Ribbon, style: TrackStyle, tables: Sequence[StretchTable]) -> Built:
    size = ribbon.size
    verge_m = VERGE_M * size if style.verge_m is None else style.verge_m
    clearance = clearance_of(ribbon, verge_m, EMBANKMENT_M * size)
    stretches = stretches_of(ribbon, tables, style.walls, style.kerbs)
    rows = rows_of(ribbon, stretches)
    edges = [Edge(ribbon, rows, 1 - 2 * n, clearance.verge_m[n, rows]) for n in (0, 1)]
    sections: list[Section] = []
    if style.land:
        land = land_around(ribbon, verge_m, style.hills_m)
        sections += _earthworks(land, edges, clearance, style.land)
        if style.trees:
            sections += trees_on(land, ribbon, stretches.wooded, verge_m, style.trees)
    sections += _verges(edges, stretches, style)
    sections += [_underside(edge, clearance) for edge in edges]
    for surface, mesh in paved(ribbon, stretches, rows).items():
        sections.append(Section(mesh, surface, None if surface else style.color))
    sections += _walls(edges, stretches, style)
    if style.markings:
        sections += _markings(edges, stretches, style, verge_m)
    kerbs_m = stretches.kerbs * np.minimum(clearance.verge_m, KERB_WIDTH_M * size)
    return Built(
        sections=_merged(sections),
        spawns=(spawn_of(ribbon),),
        waypoints=waypoints_of(ribbon),
        files=(ribbon.knots.file,) if ribbon.knots.file else (),
        course=course_of(ribbon, 2 * kerbs_m.max(axis=0)),
    )


def _earthworks(
    land: TrackLand, edges: list[Edge], clearance: TrackClearance, surface: str
) -> Iterator[Section]:
    """The land, and the embankments that carry the road, which end at gaps and bridges."""
    ribbon, rows = edges[0].ribbon, edges[0].rows
    kept = ~np.maximum.reduceat(ribbon.gap | clearance.bridge, rows[:-1])
    kept &= ~clearance.bridge[rows[1:]]
    left, right = (
        edge.embankment_foot(room_m[rows], land.height_at)
        for edge, room_m in zip(edges, clearance.slope_m, strict=True)
    )
    tops = [edge.place(edge.verge_m) for edge in edges]
    yield Section(land.mesh(), surface)
    yield Section(edges[0].embankment(left, kept), surface)
    yield Section(edges[1].embankment(right, kept), surface)
    outlines = np.stack([right, tops[1], tops[0], left], axis=1)
    yield Section(end_faces(outlines, kept, ribbon.closed), "asphalt", CONCRETE)


def _verges(edges: list[Edge], stretches: Stretches, style: TrackStyle) -> Iterator[Section]:
    for edge in edges:
        yield Section(edge.band(0.0, edge.verge_m, ~edge.ribbon.gap[edge.rows[:-1]]), style.verge)
    for edge, kerbs in zip(edges, stretches.kerbs, strict=True):
        for mesh, color in zip(
            edge.kerb(kerbs[edge.rows[:-1]]), (RED, markings.WHITE), strict=True
        ):
            yield Section(mesh, "asphalt", color)


def _underside(edge: Edge, clearance: TrackClearance) -> Section:
    """One half of the underside of each bridge. It hides the road and its markings from below."""
    ribbon, rows = edge.ribbon, edge.rows
    kept = np.maximum.reduceat(clearance.bridge, rows[:-1]) | clearance.bridge[rows[1:]]
    kept &= ~ribbon.gap[rows[:-1]]
    band = edge.band(-ribbon.half_m[rows], edge.verge_m, kept, -WALL_FOOT_M * ribbon.size)
    return markings.scenery(band, CONCRETE)


def _walls(edges: list[Edge], stretches: Stretches, style: TrackStyle) -> Iterator[Section]:
    height_m = style.wall_height_m or WALL_HEIGHT_M * edges[0].ribbon.size
    for edge, walls in zip(edges, stretches.walls, strict=True):
        wall = edge.wall(walls[edge.rows[:-1]], height_m)
        yield Section(wall, "asphalt", style.wall_color or CONCRETE)


def _markings(
    edges: list[Edge], stretches: Stretches, style: TrackStyle, verge_m: float
) -> Iterator[Section]:
    ribbon, size = edges[0].ribbon, edges[0].ribbon.size
    lined = np.full(len(ribbon.gap), style.surface.lower() not in UNLINED)
    for patch in stretches.patches:
        if not patch.edges_m:
            lined[patch.first : patch.last] = patch.surface not in UNLINED
        if patch.surface == "boost":
            yield markings.scenery(markings.arrows(ribbon, patch), markings.ARROW)
    for edge in edges:
        kept = (lined & ~ribbon.gap)[edge.rows[:-1]]
        line = edge.band(LINE_M[0] * size, LINE_M[1] * size, kept, markings.LIFT_M * size)
        yield markings.scenery(line, markings.WHITE)
    for sample in gates_of(ribbon)[[0] if ribbon.closed else [0, -1]].tolist():
        if not ribbon.gap[sample]:
            yield from markings.chequered_line(ribbon, sample)
        yield from markings.gantry(ribbon, sample, verge_m + WALL_THICKNESS_M * size)
    yield from guides(edges, lined, verge_m)
    for lip, landing in ribbon.gap_ends:
        yield from markings.warnings(ribbon, lip, -1, verge_m)
        yield from markings.warnings(ribbon, landing, 1, verge_m)


def _merged(sections: list[Section]) -> tuple[Section, ...]:
    """Merges sections that differ only in their meshes. Each result takes the last one's place."""
    alike: dict[tuple[object, ...], list[Section]] = {}
    for section in sections:
        if len(section.mesh.faces):
            key = section.surface, section.color, section.solid
            alike[key] = [*alike.pop(key, ()), section]
    return tuple(replace(same[0], mesh=joined([s.mesh for s in same])) for same in alike.values())
