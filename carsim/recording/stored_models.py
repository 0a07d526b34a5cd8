"""Cars' models in recordings. A file holds its own, and the library's runs share theirs."""

from collections.abc import Iterable, Mapping

from carsim.car.tune import MODEL
from carsim.meshes.model_file import recorded_hash
from carsim.parameters import Value
from carsim.recording.container import PackedChunk, Packer
from carsim.recording.messages import Setting, Topic


def model_chunk(digest: str, archive: bytes, tick: int) -> PackedChunk:
    return Packer(level=1).chunk([(Topic.MODEL, tick, digest.encode() + archive)])


def models_used(first: Mapping[str, Value], settings: Iterable[Setting]) -> dict[str, str]:
    """The place of each, by its hash. `first` is the header's tune."""
    tunes = (tune for s in settings for tune in (s.tune, *(own.tune for own in s.own_tunes)))
    places = dict.fromkeys(str(tune.get(MODEL, first.get(MODEL))) for tune in tunes)
    return {digest: place for place in places if (digest := recorded_hash(place))}
