"""Every steady sound but the engine's layers. A band is its centre in Hz, its Q and its RMS."""

from carsim.audio.curves import Points
from carsim.audio.voices.parts import Band
from carsim.audio.voices.squeal import squeal_loop
from carsim.audio.voices.steady import Flutter, Grains, Steady

SHARE: Points = ((0.0, 0.0), (1.0, 1.0))
POWER_SHARE: Points = ((0.0, 0.0), (0.25, 0.5), (0.5, 0.71), (1.0, 1.0))
"""Noise from different wheels adds in power, not in amplitude."""
OTHER_POWER_SHARE: Points = ((0.0, 1.0), (0.5, 0.71), (0.75, 0.5), (1.0, 0.0))
MOVING: Points = ((0.3, 0.0), (2.0, 0.15), (10.0, 0.7), (20.0, 1.0))
BY_SLIP: Points = ((0.0, 0.86), (3.0, 0.94), (8.0, 1.0), (20.0, 1.06))
BY_SPEED: Points = ((0.0, 0.82), (25.0, 1.0), (60.0, 1.2))


def _rolling(
    surface: str,
    hiss: tuple[Band, ...],
    grains: Grains | None = None,
    flutter: Flutter | None = None,
) -> Steady:
    return Steady(
        f"rolling_{surface}",
        "rolling",
        (("rolling", surface), ("rolling", None)),
        {surface: POWER_SHARE, "speed_mps": "rolling_db"},
        {"speed_mps": BY_SPEED},
        hiss,
        grains,
        flutter=flutter or Flutter(),
        sized=True,
    )


# Plain noise sounds like a waterfall. A tire adds the body's boom and its air cavity's note.
BOOM_HZ = 75
CAVITY_HZ = 215

ROLLING = (
    _rolling("asphalt", ((100, 0.9, 0.013), (CAVITY_HZ, 12, 0.005), (880, 1.1, 0.009))),
    # Stones grind under the tread, too many to stand out, and a few are flung at the wheel arches.
    _rolling(
        "dirt",
        ((BOOM_HZ, 1.5, 0.012), (CAVITY_HZ, 2.5, 0.012), (520, 1.2, 0.016)),
        Grains(((1250, 1.5, 0.011), (3000, 1.8, 0.007)), 600, 15),
        Flutter(9, 0.2),
    ),
    _rolling("ice", ((BOOM_HZ, 2, 0.003), (CAVITY_HZ, 3, 0.006), (430, 1.5, 0.004))),
    _rolling(
        "bumpy",
        ((100, 0.9, 0.03), (CAVITY_HZ, 9, 0.012), (880, 1.1, 0.003)),
        Grains(((58, 2.0, 0.028), (170, 2.5, 0.014)), 4, 0.7),
    ),
    # Soft ground swallows the tread's roar. Blades brush the tires and the floor.
    _rolling(
        "grass",
        ((BOOM_HZ, 1.2, 0.02), (CAVITY_HZ, 9, 0.008), (480, 1.0, 0.005)),
        Grains(((3300, 1.2, 0.005),), 300, 30),
        Flutter(7, 0.5),
    ),
    # The tires plough, and the grains are too fine to be heard one by one.
    _rolling(
        "sand",
        ((130, 1.5, 0.012), (CAVITY_HZ, 4, 0.011), (600, 1.6, 0.018), (1500, 2.0, 0.005)),
        flutter=Flutter(4, 0.25),
    ),
    Steady(
        "boost_pad",
        "rolling",
        (("rolling", "boost"),),
        {"boost": POWER_SHARE},
        {"speed_mps": ((0.0, 0.7), (25.0, 1.0), (60.0, 1.4))},
        ((220, 40, 0.024), (440, 40, 0.02), (660, 40, 0.014), (1320, 25, 0.008)),
    ),
)

SQUEALS = (
    Steady(
        "squeal",
        "tire",
        (("squeal", "asphalt"), ("squeal", None)),
        {"slip_mps": "squeal_db", "bumpy": OTHER_POWER_SHARE},
        {"slip_mps": BY_SLIP},
        made=(squeal_loop, 0.056),
        flutter=Flutter(4, 0.45, 0.035),
    ),
    Steady(
        "squeal_bumpy",
        "tire",
        (("squeal", "bumpy"), ("squeal", None)),
        {"bumpy": POWER_SHARE, "slip_mps": "squeal_db"},
        {"slip_mps": BY_SLIP},
        made=(squeal_loop, 0.052),
        flutter=Flutter(8, 0.7, 0.04),
    ),
)

SPRAYS = (
    Steady(
        "slide_dirt",
        "tire",
        (("squeal", "dirt"),),
        {"dirt_slip_mps": "squeal_db", "grass": OTHER_POWER_SHARE, "sand": OTHER_POWER_SHARE},
        {"dirt_slip_mps": BY_SLIP},
        ((110, 2.0, 0.02), (CAVITY_HZ, 9, 0.022), (620, 1.5, 0.03)),
        Grains(((1300, 2.2, 0.024), (2900, 2.5, 0.012)), 900, 50),
        flutter=Flutter(7, 0.2, 0.06),
    ),
    Steady(
        "slide_grass",
        "tire",
        (("squeal", "grass"),),
        {"grass": POWER_SHARE, "dirt_slip_mps": "squeal_db"},
        {"dirt_slip_mps": BY_SLIP},
        ((100, 1.5, 0.026), (CAVITY_HZ, 9, 0.02), (750, 2.0, 0.016), (2600, 2.0, 0.01)),
        flutter=Flutter(8, 0.35, 0.06),
    ),
    Steady(
        "slide_sand",
        "tire",
        (("squeal", "sand"),),
        {"sand": POWER_SHARE, "dirt_slip_mps": "squeal_db"},
        {"dirt_slip_mps": BY_SLIP},
        ((130, 2.5, 0.022), (CAVITY_HZ, 9, 0.022), (720, 1.8, 0.034), (1900, 2.0, 0.012)),
        flutter=Flutter(3, 0.25, 0.06),
    ),
)

# Rubber scrapes frost off hard ice: dry, dense and even. Sparse grains would sound like bubbles.
ICE = (
    Steady(
        "ice",
        "ice",
        (("ice", None),),
        {"ice": POWER_SHARE, "speed_mps": MOVING},
        {"speed_mps": BY_SPEED},
        ((110, 1.2, 0.007), (450, 1.0, 0.005), (1050, 2.0, 0.007), (2400, 3.0, 0.003)),
        flutter=Flutter(4, 0.25, 0.03),
    ),
    Steady(
        "slide_ice",
        "ice",
        (("squeal", "ice"), ("ice", None)),
        {"ice_slip_mps": "squeal_db"},
        {"ice_slip_mps": BY_SLIP},
        ((CAVITY_HZ, 5.0, 0.014), (600, 1.5, 0.012), (1250, 4.5, 0.024), (2600, 5.0, 0.013)),
        flutter=Flutter(4, 0.35, 0.06),
    ),
)

WIND = Steady(
    "wind",
    "wind",
    (("wind", None),),
    {"speed_mps": "wind_db"},
    {"speed_mps": ((0.0, 0.4), (40.0, 1.0), (75.0, 1.52))},
    # Buffeting, the rush, and eddies off the mirrors.
    ((102, 0.5, 0.045), (540, 0.4, 0.056), (1540, 5.0, 0.009)),
    flutter=Flutter(0.45, 0.4, 0.14),
    sample_pitch=0.3,
)

SCRAPE = Steady(
    "scrape",
    "impact",
    (("scrape", None),),
    {"scraping": SHARE, "speed_mps": MOVING},
    grains=Grains(((330, 1.0, 0.04), (1450, 7.0, 0.035), (3400, 3.0, 0.022)), 400, 40),
    flutter=Flutter(11, 0.3, 0.08),
    sized=True,
)

BOOST = Steady(
    "boost",
    "engine",
    (("boost", None),),
    {"boosting": SHARE},
    {"speed_mps": BY_SPEED},
    ((130, 0.8, 0.055), (620, 1.2, 0.042), (1900, 4.0, 0.016)),
    Grains(((1100, 0.9, 0.012),), 160),
    flutter=Flutter(17, 0.2),
)

TURBO_BY_RPM: Points = ((1200, 0.0), (2500, 0.5), (4500, 1.0))
TURBO = Steady(
    "turbo",
    "engine",
    (("turbo", None),),
    {"load": ((0.1, 0.0), (0.5, 0.4), (1.0, 1.0)), "rpm": TURBO_BY_RPM},
    {"load": ((0.0, 0.5), (1.0, 1.0)), "rpm": ((1000, 0.5), (4500, 1.0), (8000, 1.2))},
    # The blades' whistle, and air in the compressor.
    ((4300, 70, 0.011), (3000, 0.8, 0.009)),
    flutter=Flutter(2, 0.3, 0.012),
    effect="turbo",
    sample_pitch=1.0,
)

WHINE = Steady(
    "whine",
    "engine",
    (("whine", None),),
    {"speed_mps": ((1.0, 0.0), (10.0, 0.6), (40.0, 1.0)), "load": ((0.0, 0.65), (1.0, 1.0))},
    # The teeth of the final drive meet in step with the wheels.
    {"speed_mps": ((2.5, 0.1), (100.0, 4.0))},
    ((1150, 120, 0.016), (2300, 120, 0.007)),
    effect="whine",
    sample_pitch=1.0,
)

STEADIES = (*SQUEALS, *SPRAYS, *ROLLING, *ICE, WIND, SCRAPE, BOOST, TURBO, WHINE)
