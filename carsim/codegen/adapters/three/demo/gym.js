// The gym in Rapier: its ground, with a collider for each surface, and its props.

import RAPIER from "@dimforge/rapier3d-compat";
import { Mesh } from "three";
import { setSmoothNormals, setSurface } from "../carsim/rapier.js";

/** @import { Object3D } from "three" */
/** @import { Surface } from "../carsim/rapier.js" */

/**
 * @typedef {object} GymFacts What gym.json holds.
 * @property {string} name
 * @property {number} gravity_mps2
 * @property {number} lost_below_m
 * @property {{ name: string, position: number[], heading: number[] }[]} spawns
 * @property {Surface[]} surfaces
 * @property {{ points: number[][], radius_m?: number }[]} shapes
 * @property {PropFacts[]} props
 *
 * @typedef {object} PropFacts
 * @property {string} node
 * @property {number} shape
 * @property {number[]} position
 * @property {number[]} rotation
 * @property {number} mass_kg
 * @property {number} friction
 * @property {number} bounce
 * @property {boolean} asleep
 */

export class Gym {
    #world;
    /** @type {{ prop: PropFacts, node?: Object3D, body: RAPIER.RigidBody }[]} */
    #props;

    /**
     * @param {RAPIER.World} world
     * @param {GymFacts} facts
     * @param {Object3D} seen From gym.glb.
     * @param {Object3D} solid From gym_collision.glb.
     */
    constructor(world, facts, seen, solid) {
        this.#world = world;
        this.facts = facts;
        facts.surfaces.forEach((surface, index) => {
            const mesh = solid.getObjectByName(`surface_${index}`);
            if (mesh instanceof Mesh) {
                this.#addGround(mesh, surface);
            }
        });
        const nodes = new Map(seen.children.map((node) => [node.name, node]));
        this.#props = facts.props.map((prop) => ({
            prop,
            node: nodes.get(prop.node),
            body: this.#addProp(prop),
        }));
        for (const { node } of this.#props) {
            node?.traverse((part) => (part.castShadow = true));
        }
    }

    resetProps() {
        for (const each of this.#props) {
            this.#world.removeRigidBody(each.body);
            each.body = this.#addProp(each.prop);
            each.node?.position.fromArray(each.prop.position);
            each.node?.quaternion.fromArray(each.prop.rotation);
        }
    }

    /** Moves the props' models to their bodies. */
    poseProps() {
        for (const { node, body } of this.#props) {
            if (node && !body.isSleeping()) {
                const { x, y, z, w } = body.rotation();
                node.position.copy(body.translation());
                node.quaternion.set(x, y, z, w);
            }
        }
    }

    /**
     * @param {Mesh} mesh
     * @param {Surface} surface
     */
    #addGround({ geometry }, surface) {
        const vertices = Float32Array.from(geometry.attributes.position.array);
        const indices = Uint32Array.from(geometry.index?.array ?? []);
        const flags = RAPIER.TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED;
        const shape = RAPIER.ColliderDesc.trimesh(vertices, indices, flags);
        const collider = this.#world.createCollider(shape.setFriction(surface.traction));
        setSurface(collider, surface);
        setSmoothNormals(collider, {
            vertices,
            indices,
            normals: geometry.attributes.normal.array,
        });
    }

    /** @param {PropFacts} prop */
    #addProp(prop) {
        const [x, y, z, w] = prop.rotation;
        const { points, radius_m: radiusM } = this.facts.shapes[prop.shape];
        const body = this.#world.createRigidBody(
            RAPIER.RigidBodyDesc.dynamic()
                .setTranslation(prop.position[0], prop.position[1], prop.position[2])
                .setRotation({ x, y, z, w })
                .setAngularDamping(0.3)
                .setSleeping(prop.asleep),
        );
        const shape = radiusM
            ? RAPIER.ColliderDesc.ball(radiusM)
            : RAPIER.ColliderDesc.convexHull(new Float32Array(points.flat()));
        if (!shape) {
            throw new Error(`gym.json: Rapier cannot make a hull for ${prop.node}.`);
        }
        shape.setMass(prop.mass_kg).setFriction(prop.friction).setRestitution(prop.bounce);
        shape.setFrictionCombineRule(RAPIER.CoefficientCombineRule.Multiply);
        shape.setRestitutionCombineRule(RAPIER.CoefficientCombineRule.Max);
        this.#world.createCollider(shape, body);
        return body;
    }
}
