"""A bounding volume hierarchy (BVH) of triangles, laid out so that a search needs no stack.

Nodes are in depth-first order, and each stores how many nodes to skip to pass its subtree. So
several trees that are concatenated can be searched as one.
"""

import numpy as np
from numpy.typing import NDArray

from carsim.compiler import Records, entry, kernel
from carsim.records import Array, Array1D, Array2D, Struct, Vector3
from carsim.vector import Vector, add, highest, load, lowest, store, sub


class Node(Struct):
    low: Vector3
    high: Vector3
    skip: int  # 1 for a leaf
    triangle: int  # of a leaf


def build_tree(low: NDArray[np.float64], high: NDArray[np.float64]) -> Records:
    """Builds the tree for triangles with these (n, 3) bounds."""
    nodes: Records = np.zeros(max(2 * len(low) - 1, 0), Node.dtype)
    _split(nodes, low, high, np.arange(len(low), dtype=np.int64))
    return nodes


@entry
def _split(
    nodes: Array[Node],
    low: Array2D[np.float64],
    high: Array2D[np.float64],
    order: Array1D[np.int64],
) -> None:
    # Until a node is visited, `triangle` is where its share of `order` begins.
    if len(nodes):
        nodes[0].skip = len(nodes)
    for index in range(len(nodes)):
        node = nodes[index]
        first, count = node.triangle, (node.skip + 1) // 2
        if count == 1:
            node.triangle = order[first]
            store(node.low, load(low[node.triangle]))
            store(node.high, load(high[node.triangle]))
            continue
        least = most = add(load(low[order[first]]), load(high[order[first]]))
        for place in range(first + 1, first + count):
            centre = add(load(low[order[place]]), load(high[order[place]]))
            least, most = lowest(least, centre), highest(most, centre)
        size = sub(most, least)
        axis = 0 if size[0] >= max(size[1], size[2]) else 1 if size[1] >= size[2] else 2
        middle, left = 0.5 * (least[axis] + most[axis]), 0
        for place in range(first, first + count):
            if low[order[place], axis] + high[order[place], axis] < middle:
                order[first + left], order[place] = order[place], order[first + left]
                left += 1
        if left == 0 or left == count:
            left = count // 2
        one, other = nodes[index + 1], nodes[index + 2 * left]
        one.triangle, one.skip = first, 2 * left - 1
        other.triangle, other.skip = first + left, 2 * (count - left) - 1
    for index in range(len(nodes) - 1, -1, -1):
        if nodes[index].skip > 1:
            one = nodes[index + 1]
            other = nodes[index + 1 + one.skip]
            store(nodes[index].low, lowest(load(one.low), load(other.low)))
            store(nodes[index].high, highest(load(one.high), load(other.high)))


@kernel
def next_in_box(nodes: Array[Node], index: int, low: Vector, high: Vector) -> int:
    """The first leaf from `index` on that overlaps a box, or else the number of nodes."""
    while index < len(nodes):
        node = nodes[index]
        gap = highest(sub(load(node.low), high), sub(low, load(node.high)))
        if max(gap[0], gap[1], gap[2]) > 0.0:
            index += node.skip
        elif node.skip == 1:
            break
        else:
            index += 1
    return index


@kernel
def next_on_ray(
    nodes: Array[Node], index: int, origin: Vector, inverse: Vector, reach: float
) -> int:
    """Like `next_in_box`, for a ray. `inverse` holds the reciprocals of its direction."""
    while index < len(nodes):
        node, near, far = nodes[index], 0.0, reach
        for axis in range(3):
            one = (node.low[axis] - 1e-6 - origin[axis]) * inverse[axis]
            other = (node.high[axis] + 1e-6 - origin[axis]) * inverse[axis]
            near, far = max(near, min(one, other)), min(far, max(one, other))
        if near > far:
            index += node.skip
        elif node.skip == 1:
            break
        else:
            index += 1
    return index
