// Worlds that a user might build around the car. Each scene returns what it measured.

import RAPIER from "@dimforge/rapier3d-compat";
import { Car, setSmoothNormals, setSurface } from "./carsim/rapier.js";

const { ColliderDesc, RigidBodyDesc } = RAPIER;
const FULL = { throttle: 1 };

function makeWorld(rateHz, gravity = { x: 0, y: -9.81, z: 0 }) {
    const world = new RAPIER.World(gravity);
    world.timestep = 1 / rateHz;
    return world;
}

/** A box by its half sides and the middle of its top. */
function slab(world, half, [x, y, z], body) {
    return world.createCollider(
        ColliderDesc.cuboid(...half).setTranslation(x, y - half[1], z),
        body,
    );
}

function floored(rateHz) {
    const world = makeWorld(rateHz);
    slab(world, [400, 1, 400], [0, 0, 0]);
    return world;
}

function drive(world, seconds, cars, controls, watch = () => {}) {
    for (let step = 0; step < Math.round(seconds / world.timestep); step++) {
        cars.forEach((car) => car.step(controls));
        world.step();
        watch((step + 1) * world.timestep);
    }
}

function place(body) {
    return Object.values(body.translation());
}

function refusal(action) {
    try {
        action();
    } catch (error) {
        return error.message;
    }
}

const SCENES = {
    /** On a point away from the origin, in a world that has not yet been stepped. */
    standing({ rateHz, tune }) {
        const world = makeWorld(rateHz);
        slab(world, [20, 1, 20], [100, 7, -50]);
        const car = new Car(RAPIER, world, tune, {
            position: { x: 100, y: 7, z: -50 },
            heading: [1, 0, 0],
        });
        const start = place(car.body);
        let movedM = 0;
        drive(world, 1, [car], {}, () => {
            movedM = Math.max(
                movedM,
                Math.hypot(...place(car.body).map((at, axis) => at - start[axis])),
            );
        });
        const wheels = [0, 1, 2, 3].map((index) => car.wheelPose(index).position);
        drive(world, 1, [car], { throttle: 0.3, steer: -0.3 });
        return { start, movedM, wheels, end: place(car.body), massKg: car.body.mass() };
    },

    /** It speeds up along x, rises and turns, with a braked car on it. */
    platform({ rateHz, tune }) {
        const world = makeWorld(rateHz);
        const platform = world.createRigidBody(RigidBodyDesc.kinematicPositionBased());
        slab(world, [12, 0.5, 12], [0, 0, 0], platform);
        const car = new Car(RAPIER, world, tune, { position: [3, 0, 0] });
        const start = place(car.body);
        let angle = 0;
        drive(world, 5, [car], { brake: 1 }, (seconds) => {
            const eased = seconds < 2 ? seconds ** 2 / 4 : seconds - 1;
            platform.setNextKinematicTranslation({ x: 4 * eased, y: eased, z: 0 });
            platform.setNextKinematicRotation({
                x: 0,
                y: Math.sin(0.1 * eased),
                z: 0,
                w: Math.cos(0.1 * eased),
            });
            angle = 2 * Math.asin(platform.rotation().y);
        });
        const [x, y, z] = place(car.body).map((at, axis) => at - place(platform)[axis]);
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        const end = [x * cos - z * sin, y, x * sin + z * cos];
        return {
            start,
            end,
            angle,
            carAngle: 2 * Math.asin(car.body.rotation().y),
            platform: place(platform),
        };
    },

    /** A raft that slides freely on ice. */
    raft({ rateHz, raftKg }) {
        const world = makeWorld(rateHz);
        const raft = world.createRigidBody(
            RigidBodyDesc.dynamic().enabledTranslations(true, false, true).lockRotations(),
        );
        slab(world, [5, 0.2, 40], [0, 0, 0], raft).setMass(raftKg);
        const car = new Car(RAPIER, world);
        drive(world, 1.5, [car], { throttle: 0.4 });
        return { carNs: car.body.mass() * car.body.linvel().z, raftNs: raftKg * raft.linvel().z };
    },

    /** A plank on a pivot, with the car off its middle. */
    seesaw({ rateHz }) {
        const world = floored(rateHz);
        const desc = RigidBodyDesc.dynamic().setTranslation(0, 1, 0).lockTranslations();
        const plank = world.createRigidBody(desc.enabledRotations(true, false, false));
        slab(world, [3, 0.1, 8], [0, 0.1, 0], plank).setMass(600);
        const car = new Car(RAPIER, world, {}, { position: [0, 1.1, 3] });
        drive(world, 4, [car], { brake: 1 });
        return { tiltRad: 2 * Math.asin(plank.rotation().x), grounded: car.state.grounded };
    },

    /** The ground from z = 10 on is higher, or begins after a gap. */
    edge({ rateHz, tune, speedMps, riseM, gapM, offsetM }) {
        const world = makeWorld(rateHz);
        slab(world, [10, 1, 20], [0, 0, -10]);
        slab(world, [10, 1, 60], [0, riseM, 70 + gapM]);
        const car = new Car(RAPIER, world, tune, {
            position: [0, 0, offsetM],
            velocity: [0, 0, speedMps],
        });
        let [risingMps, joltMps2] = [0, 0];
        drive(world, 20 / speedMps, [car], { throttle: 0.05 }, () => {
            joltMps2 = Math.max(joltMps2, Math.abs(car.state.velocity.z - risingMps) * rateHz);
            risingMps = car.state.velocity.z;
        });
        return { joltMps2, end: place(car.body), speedMps: car.state.speedMps };
    },

    /** Each car has a lane of its own, and the last lane is ice. */
    lanes({ rateHz, tunes, version }) {
        const world = makeWorld(rateHz);
        const rapier = version ? { ...RAPIER, version: () => version } : RAPIER;
        const cars = [...tunes, tunes[0]].map((tune, lane) => {
            const ground = slab(world, [5, 1, 300], [10 * lane, 0, 0]);
            setSurface(ground, lane === tunes.length ? "Ice" : "asphalt");
            return new Car(rapier, world, tune, { position: [10 * lane, 0, 0] });
        });
        world.createCollider(
            ColliderDesc.cuboid(100, 0.2, 10).setTranslation(0, 0, 10).setSensor(true),
        );
        drive(world, 3, cars, FULL);
        return cars.map((car) => place(car.body)[2]);
    },

    crash({ rateHz }) {
        const world = floored(rateHz);
        const car = new Car(RAPIER, world, {}, { velocity: [0, 0, 15] });
        const other = new Car(RAPIER, world, {}, { position: [0, 0, 7] });
        drive(world, 0.5, [car, other], {});
        return [car, other].map(({ body, state }) => ({
            speedMps: body.linvel().z,
            impactsMps: state.impactsMps,
        }));
    },

    /** A wall that is a single sheet. */
    wall({ rateHz, tune, speedMps, offsetM }) {
        const world = floored(rateHz);
        const corners = new Float32Array([-50, -1, 20, 50, -1, 20, 0, 60, 20]);
        world.createCollider(ColliderDesc.trimesh(corners, new Uint32Array([0, 1, 2])));
        const car = new Car(RAPIER, world, tune, {
            position: [0, 0, offsetM],
            velocity: [0, 0, speedMps],
        });
        let furthestM = 0;
        drive(world, 1, [car], {}, () => (furthestM = Math.max(furthestM, place(car.body)[2])));
        return furthestM;
    },

    /** It tumbles freely. */
    tumble({ rateHz, tune, spin }) {
        const world = makeWorld(rateHz);
        const car = new Car(RAPIER, world, tune, { position: [0, 500, 0] });
        car.body.setAngvel({ x: spin[0], y: spin[1], z: spin[2] }, true);
        drive(world, 2, [car], {});
        return Object.values(car.body.rotation());
    },

    /** A sheet whose corners' normals lean by 0 and 0.2 along x. */
    smooth({ rateHz, isFlipped }) {
        const world = makeWorld(rateHz);
        const rows = Array.from({ length: 41 }, (_, row) => 2 * row - 40);
        const vertices = new Float32Array(rows.flatMap((z) => [-10, 0, z, 10, 0, z]));
        const way = isFlipped ? -1 : 1;
        const normals = rows
            .flatMap(() => [0, 1, 0, 0.2, Math.sqrt(0.96), 0])
            .map((part) => way * part);
        const indices = new Uint32Array(
            rows.slice(1).flatMap((_, row) => [0, 2, 1, 1, 2, 3].map((at) => 2 * row + at)),
        );
        setSmoothNormals(world.createCollider(ColliderDesc.trimesh(vertices, indices)), {
            vertices,
            normals,
            indices,
        });
        const car = new Car(RAPIER, world, {}, { position: [0, 0, 17] });
        car.step();
        return car.state.wheels.map(({ normal }) => normal.y);
    },

    retuned({ rateHz, tune }) {
        const world = floored(rateHz);
        const [car, fresh] = [{}, tune].map(
            (values, lane) => new Car(RAPIER, world, values, { position: [20 * lane, 0, 0] }),
        );
        drive(world, 0.2, [car, fresh], {});
        car.setTune(tune);
        const errors = [{ "grip.slidng": 1 }, { grip: { sliding: "much" } }].map((bad) =>
            refusal(() => car.setTune(bad)),
        );
        drive(world, 3, [car, fresh], {});
        const cars = [car, fresh].map(({ body, collider }) => [
            body.mass(),
            place(body)[1],
            collider.volume(),
            ...Object.values(body.principalInertia()),
        ]);
        return { errors, cars };
    },

    mistakes({ rateHz }) {
        const world = makeWorld(rateHz);
        const ground = slab(world, [9, 1, 9], [0, 0, 0]);
        const car = new Car(RAPIER, world);
        const errors = [
            () => new Car(RAPIER, world, { "body.mass_kg": -1 }),
            () => new Car(RAPIER, world, {}, { position: { x: 0, y: 0 } }),
            () => car.step({ throtle: 1 }),
            () => car.step({ steer: NaN }),
            () => setSurface(ground, "lava"),
            () => setSurface(ground, { like: "dirt", grip: -1 }),
        ].map(refusal);
        car.remove();
        return { errors, bodies: world.bodies.len(), colliders: world.colliders.len() };
    },
};

await RAPIER.init();
const [name, cases] = process.argv.slice(2).map((text) => JSON.parse(text));
console.log(JSON.stringify(cases.map((each) => SCENES[name]({ rateHz: 60, ...each }))));
