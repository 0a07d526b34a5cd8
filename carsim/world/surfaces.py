"""What the ground is made of."""

from dataclasses import dataclass

Color = tuple[float, float, float]
"""sRGB, each part 0..1."""

ROUGHNESS_CLASSES = ("A", "B", "C", "D", "E")
"""ISO 8608, from a new motorway to a farm track."""


@dataclass(frozen=True)
class Surface:
    name: str
    like: str
    """The built-in surface that this one looks and sounds like."""
    grip: float = 1.0
    """Multiplies the car's sideways friction."""
    traction: float = 1.0
    """Multiplies how hard it can drive and brake."""
    rolling: float = 1.0
    """Multiplies its rolling resistance."""
    roughness: str | None = None
    """The class of every piece that doesn't name its own. None is smooth."""
    color: Color | None = None
    """Replaces the usual colour of `like`."""
    boost: bool = False
    """It is a boost pad."""


RESERVED_SURFACES = (
    Surface("asphalt", "asphalt"),
    Surface("dirt", "dirt", grip=0.55, traction=0.6, rolling=3.0),
    Surface("ice", "ice", grip=0.15, traction=0.22, rolling=0.5),
    Surface("bumpy", "bumpy", grip=0.9, traction=0.9, rolling=1.5, roughness="D"),
)
"""Every gym begins with these. Never add one: stored gyms and users' names depend on the list."""

BUILT_IN_SURFACES = (
    *RESERVED_SURFACES,
    Surface("boost", "boost", color=(1.0, 0.62, 0.05), boost=True),
    Surface("grass", "grass", grip=0.5, traction=0.55, rolling=8.0),
    Surface("sand", "sand", grip=0.45, traction=0.45, rolling=18.0),
)
"""Add new surfaces here. A gym gets one only if it uses it and has none of that name."""
