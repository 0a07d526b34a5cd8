"""The soft spring that both the suspension and the tires' contact patches use.

A spring and damper push with f = k·x - c·v, where x is the stretch and v the speed that undoes it.
Stepped implicitly, x and v are those at the end of the tick, so the impulse j = f·dt is

    j = (k·x - rate·v')·dt,   with rate = k·dt + c

Divided by rate·dt, that is a row of the solver:

    v' + j / (rate·dt) = k·x / rate
"""

import math

from carsim.compiler import kernel


@kernel
def spring_constants(frequency_hz: float, damping_ratio: float) -> tuple[float, float]:
    """The stiffness k and damping c per unit mass, for one of four springs that carry the car."""
    omega = 2.0 * math.pi * frequency_hz
    return omega * omega / 4.0, 2.0 * damping_ratio * omega / 4.0


@kernel
def soft_row(force: float, rate: float, lever: float, dt: float) -> tuple[float, float]:
    """The row's target and softness.

    `force` is k·x, and `lever` is the cosine between the spring and the row's direction.
    """
    return force / (lever * rate), 1.0 / (rate * dt)
