"""A user's car model, taken apart into a body and four wheels and measured."""

from dataclasses import dataclass

from carsim.meshes.parts import Floats, MeshPart


@dataclass(frozen=True, eq=False)
class CarMesh:
    """In the car's axes: x forward, y left, z up. Every part has normals.

    Lengths are in the model's own units. Whoever draws it scales it to the tune's size.
    """

    body: tuple[MeshPart, ...]
    """Relative to the point midway between the axles, at the height of the front hubs."""
    wheels: tuple[tuple[MeshPart, ...], ...]
    """Front left, front right, rear left and rear right, each relative to its own hub.

    Empty if the model has no wheels. The measurements below then say where carsim's wheels go.
    """
    bounds: Floats
    """(2, 3): the corners of the body's bounding box, extended to reach both axles."""
    wheelbase: float
    tracks: tuple[float, float]
    """Front and rear. The radii and widths are in the same order."""
    wheel_radii: tuple[float, float]
    wheel_widths: tuple[float, float]
    content_hash: str
    """Two meshes with the same hash are the same."""
    findings: tuple[str, ...] = ()
    """How the wheels and the nose were found, in sentences."""
    warnings: tuple[str, ...] = ()
    """What had to be left out, such as a missing texture."""

    @property
    def length(self) -> float:
        return float(self.bounds[1, 0] - self.bounds[0, 0])

    @property
    def width(self) -> float:
        return float(self.bounds[1, 1] - self.bounds[0, 1])

    @property
    def height(self) -> float:
        return float(self.bounds[1, 2] - self.bounds[0, 2])
