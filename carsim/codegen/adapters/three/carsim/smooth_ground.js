// Interpolates a mesh's normals at a point on it. Rapier's rays don't report which triangle they
// hit, so this searches for it in a bounding volume hierarchy of the curved triangles.

import { Vec3, add, cross, dot, length, scale, sub, unit } from "./core.js";

/** @import { SmoothMesh } from "./rapier.js" */

/** @typedef {{ x: number, y: number, z: number }} Point */

/** How far a hit may be from its triangle, since Rapier uses 32-bit floats. */
const NEAR_M = 0.003;
const FLAT_COSINE = 0.999999;
const SAME_FACE_COSINE = 0.9999;
const LEAF_TRIANGLES = 8;

/** Some triangles and their bounding box. It is split when a point first falls inside it. */
class Branch {
    low = [Infinity, Infinity, Infinity];
    high = [-Infinity, -Infinity, -Infinity];
    /** @type {Branch[] | undefined} */
    #halves;

    /**
     * @param {SmoothMesh} mesh
     * @param {Uint32Array} firsts Where each triangle begins in the mesh's indices.
     */
    constructor(mesh, firsts) {
        this.mesh = mesh;
        this.firsts = firsts;
        for (let corner = 0; corner < 3 * firsts.length; corner++) {
            const vertex = mesh.indices[firsts[Math.floor(corner / 3)] + (corner % 3)];
            for (let axis = 0; axis < 3; axis++) {
                const place = mesh.vertices[3 * vertex + axis];
                this.low[axis] = Math.min(this.low[axis], place - NEAR_M);
                this.high[axis] = Math.max(this.high[axis], place + NEAR_M);
            }
        }
    }

    /**
     * @param {Point} point
     * @param {Point} normal
     * @returns {Point | undefined}
     */
    normalAt(point, normal) {
        const { low, high } = this;
        const { x, y, z } = point;
        if (x < low[0] || x > high[0] || y < low[1] || y > high[1] || z < low[2] || z > high[2]) {
            return undefined;
        }
        if (this.firsts.length > LEAF_TRIANGLES) {
            const [one, other] = (this.#halves ??= this.#divided());
            return one.normalAt(point, normal) ?? other.normalAt(point, normal);
        }
        for (const first of this.firsts) {
            const found = blended(this.mesh, first, point, normal);
            if (found) {
                return found;
            }
        }
        return undefined;
    }

    /** Splits the branch in two, across its longest side. */
    #divided() {
        const { vertices, indices } = this.mesh;
        const sides = this.high.map((end, axis) => end - this.low[axis]);
        const axis = sides.indexOf(Math.max(...sides));
        const middle = this.low[axis] + sides[axis] / 2;
        const isLow = (/** @type {number} */ first) => vertices[3 * indices[first] + axis] < middle;
        /** @type {Uint32Array[]} */
        let halves = [this.firsts.filter(isLow), this.firsts.filter((first) => !isLow(first))];
        if (!halves[0].length || !halves[1].length) {
            const half = this.firsts.length >> 1;
            halves = [this.firsts.subarray(0, half), this.firsts.subarray(half)];
        }
        return halves.map((firsts) => new Branch(this.mesh, firsts));
    }
}

export class SmoothGround {
    #root;

    /** @param {SmoothMesh} mesh */
    constructor(mesh) {
        const firsts = Uint32Array.from(
            { length: mesh.indices.length / 3 },
            (_, index) => 3 * index,
        );
        const curved = firsts.filter((first) => {
            const [a, b, c] = cornersOf(mesh, mesh.vertices, first);
            const face = unit(cross(sub(b, a), sub(c, a)));
            return cornersOf(mesh, mesh.normals, first).some(
                (normal) => Math.abs(dot(normal, face)) < FLAT_COSINE,
            );
        });
        this.#root = new Branch(mesh, curved);
    }

    /**
     * @param {Point} point Where a ray hit.
     * @param {Point} normal Of the face there, toward the ray.
     */
    normalAt(point, normal) {
        return this.#root.normalAt(point, normal) ?? normal;
    }
}

/**
 * A triangle's normal at a point, if the hit is on that triangle.
 *
 * @param {SmoothMesh} mesh
 * @param {number} first
 * @param {Point} point
 * @param {Point} normal
 */
function blended(mesh, first, point, normal) {
    const [a, b, c] = cornersOf(mesh, mesh.vertices, first).map((corner) => sub(corner, point));
    const face = unit(cross(sub(b, a), sub(c, a)));
    if (Math.abs(dot(face, normal)) < SAME_FACE_COSINE || Math.abs(dot(a, face)) > NEAR_M) {
        return undefined;
    }
    const edges = [
        [b, c],
        [c, a],
        [a, b],
    ];
    const areas = edges.map(([from, to]) => dot(cross(from, to), face));
    if (edges.some(([from, to], index) => areas[index] < -NEAR_M * length(sub(to, from)))) {
        return undefined;
    }
    const shares = cornersOf(mesh, mesh.normals, first).map((each, index) =>
        scale(each, areas[index]),
    );
    const smooth = unit(shares.reduce(add));
    return scale(smooth, Math.sign(dot(smooth, normal)));
}

/**
 * @param {SmoothMesh} mesh
 * @param {ArrayLike<number>} rows Its vertices or its normals.
 * @param {number} first
 */
function cornersOf({ indices }, rows, first) {
    return [0, 1, 2].map((corner) => {
        const at = 3 * indices[first + corner];
        return new Vec3(rows[at], rows[at + 1], rows[at + 2]);
    });
}
