"""Reads the parameters and ranges that a sweep or a fit is given."""

from carsim.car.parameters import PARAMETERS
from carsim.errors import InputError, unknown
from carsim.parameters import Value, number_of


def physical_key(spelled: str, where: str) -> str:
    """A parameter that has a range or a set of choices."""
    key = spelled.strip().lower()
    if key not in PARAMETERS:
        raise unknown("key", spelled, PARAMETERS, where)
    if isinstance(PARAMETERS[key].default, str) and not PARAMETERS[key].choices:
        raise InputError(f'{where}: "{key}" changes no handling. Choose another parameter.')
    return key


def choices(key: str) -> tuple[Value, ...]:
    """Every value of a parameter that is not a number."""
    return PARAMETERS[key].choices or (False, True)


def checked(key: str, value: object, where: str) -> Value:
    return PARAMETERS.check({key: value}, where)[key]


def ends(key: str, low: str, high: str, where: str) -> tuple[float, float]:
    """The two ends of a range, as typed."""
    if not PARAMETERS[key].is_number:
        raise InputError(f'{where}: "{key}" is {PARAMETERS[key].rule}, so give it no range.')
    return number_of(checked(key, low, where)), number_of(checked(key, high, where))
