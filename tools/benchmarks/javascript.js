// Times cars that drive in circles, each kind in a world of its own. The two kinds take turns.

import RAPIER from "@dimforge/rapier3d-compat";
import { Car } from "./carsim/rapier.js";

const CASES = [
    { name: "1 car, 60 Hz, flat", cars: 1, rateHz: 60, ground: flat },
    { name: "1 car, 120 Hz, flat", cars: 1, rateHz: 120, ground: flat },
    { name: "8 cars, 60 Hz, flat", cars: 8, rateHz: 60, ground: flat },
    { name: "1 car, 60 Hz, hills of 2 m facets", cars: 1, rateHz: 60, ground: hills },
    { name: "8 cars, 60 Hz, hills of 2 m facets", cars: 8, rateHz: 60, ground: hills },
];
const APART_M = 70;
const WARM_UP_ROUNDS = 12;
const ROUNDS = 15;
const CAR_STEPS_IN_A_ROUND = 1600;

function flat() {
    return RAPIER.ColliderDesc.cuboid(500, 1, 500).setTranslation(0, -1, 0);
}

/** Level at each car's start. */
function hills() {
    const side = 160;
    const wave = (metres) => Math.sin((Math.PI * metres) / APART_M) ** 2;
    const [vertices, indices] = [[], []];
    for (let at = 0; at < side * side; at++) {
        const [x, z] = [2 * (at % side) - 90, 2 * Math.floor(at / side) - 90];
        vertices.push(x, -2 * (wave(x) + wave(z) + wave(x) * wave(z)), z);
        if (at % side < side - 1 && at < side * (side - 1)) {
            indices.push(at, at + side, at + 1, at + 1, at + side, at + side + 1);
        }
    }
    return RAPIER.ColliderDesc.trimesh(new Float32Array(vertices), new Uint32Array(indices));
}

function ours(world, position) {
    const car = new Car(RAPIER, world, {}, { position });
    const step = () => car.step({ throttle: car.state.speedMps < 10 ? 0.4 : 0, steer: 0.7 });
    return { body: car.body, step };
}

/** As Rapier's own example sets it up: a box, without continuous collision detection. */
function theirs(world, { x, z }) {
    const body = world.createRigidBody(
        RAPIER.RigidBodyDesc.dynamic().setTranslation(x, 0.7, z).setCanSleep(false),
    );
    world.createCollider(RAPIER.ColliderDesc.cuboid(0.9, 0.3, 2.1).setMass(1200), body);
    const vehicle = world.createVehicleController(body);
    vehicle.setIndexForwardAxis = 2;
    for (let wheel = 0; wheel < 4; wheel++) {
        const mount = { x: wheel % 2 ? -0.8 : 0.8, y: 0, z: wheel < 2 ? 1.3 : -1.3 };
        vehicle.addWheel(mount, { x: 0, y: -1, z: 0 }, { x: -1, y: 0, z: 0 }, 0.4, 0.34);
        vehicle.setWheelSuspensionStiffness(wheel, 30);
        vehicle.setWheelSuspensionCompression(wheel, 2);
        vehicle.setWheelSuspensionRelaxation(wheel, 3);
    }
    const step = () => {
        const force = Math.abs(vehicle.currentVehicleSpeed()) < 10 ? 2000 : 0;
        for (const side of [0, 1]) {
            vehicle.setWheelSteering(side, -0.22);
            vehicle.setWheelEngineForce(2 + side, force);
        }
        vehicle.updateVehicle(world.timestep);
    };
    return { body, step };
}

/** Returns a function that drives a round, and gives the processor's time for a step. */
function timed(make, { cars: count, rateHz, ground }) {
    const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
    world.timestep = 1 / rateHz;
    world.createCollider(ground());
    const cars = Array.from({ length: count }, (_, number) =>
        make(world, { x: APART_M * (number % 3), y: 0, z: APART_M * Math.floor(number / 3) }),
    );
    const steps = CAR_STEPS_IN_A_ROUND / count;
    return () => {
        const began = process.cpuUsage();
        for (let step = 0; step < steps; step++) {
            cars.forEach((car) => car.step());
            world.step();
        }
        const { user, system } = process.cpuUsage(began);
        for (const { body } of cars) {
            const [velocity, turn] = [body.linvel(), body.rotation()];
            if (
                Math.hypot(velocity.x, velocity.z) < 3 ||
                Math.hypot(turn.x, turn.z) > 0.3 ||
                velocity.y < -9
            ) {
                throw new Error(`A car of "${make.name}" is not driving.`);
            }
        }
        return (user + system) / steps;
    };
}

function median(values) {
    return values.sort((a, b) => a - b)[values.length >> 1];
}

await RAPIER.init();
const results = CASES.map((each) => {
    const jobs = [timed(theirs, each), timed(ours, each)];
    const rounds = Array.from({ length: WARM_UP_ROUNDS + ROUNDS }, () => jobs.map((job) => job()));
    const pairs = rounds.slice(WARM_UP_ROUNDS);
    const ratio = median(pairs.map(([first, second]) => second / first));
    return { name: each.name, theirsUs: median(pairs.map(([first]) => first)), ratio };
});
console.log(JSON.stringify(results));
