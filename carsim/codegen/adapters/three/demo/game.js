// The physics world with the gym and the car in it, and the scene that shows them.

import RAPIER from "@dimforge/rapier3d-compat";
import { Vector3 } from "three";
import { Car } from "../carsim/rapier.js";
import { ChaseCamera } from "./camera.js";
import { CarModel } from "./car_model.js";
import { fetchModel, fetched } from "./files.js";
import { Gym } from "./gym.js";
import { Stage } from "./stage.js";
import { TireMarks } from "./tire_marks.js";
import { TireSmoke } from "./tire_smoke.js";

/** @import { Object3D } from "three" */
/** @import { Controls } from "../carsim/rapier.js" */
/** @import { GymFacts } from "./gym.js" */

const STEP_S = 1 / 120;
/** A longer frame, as in a hidden tab, simulates only this much time. */
const LONGEST_FRAME_S = 0.5;

export class Game {
    #spawn = 0;
    /** Leftover time that is less than one step. */
    #owedS = 0;
    #marks = new TireMarks();
    #smoke = new TireSmoke();

    /** @param {HTMLCanvasElement} canvas */
    static async load(canvas) {
        const [facts, seen, solid, model] = await Promise.all([
            fetched("gym.json", (response) => response.json()),
            fetchModel("gym.glb"),
            fetchModel("gym_collision.glb"),
            fetchModel("car.glb"),
            RAPIER.init(),
        ]);
        return new Game(canvas, facts, seen, solid, model);
    }

    /**
     * @param {HTMLCanvasElement} canvas
     * @param {GymFacts} facts
     * @param {Object3D} seen
     * @param {Object3D} solid
     * @param {Object3D} model
     */
    constructor(canvas, facts, seen, solid, model) {
        this.world = new RAPIER.World({ x: 0, y: -facts.gravity_mps2, z: 0 });
        this.world.timestep = STEP_S;
        this.gym = new Gym(this.world, facts, seen, solid);
        this.car = new Car(RAPIER, this.world);
        this.stage = new Stage(canvas, seen);
        this.model = new CarModel(this.car, model, this.stage.reflections);
        this.chase = new ChaseCamera(this.stage.camera, this.car, this.world);
        this.stage.scene.add(this.model.root, this.#marks.mesh, this.#smoke.points);
    }

    restart() {
        const { position, heading } = this.gym.facts.spawns[this.#spawn];
        this.gym.resetProps();
        this.#place(position, heading);
    }

    /** Moves the car to the next spawn, and returns the spawn's name. */
    nextSpawn() {
        this.#spawn = (this.#spawn + 1) % this.gym.facts.spawns.length;
        this.restart();
        return this.gym.facts.spawns[this.#spawn].name;
    }

    /** Stands the car on the ground below it, or else at its spawn. */
    recover() {
        const ray = new RAPIER.Ray(this.car.body.translation(), { x: 0, y: -1, z: 0 });
        const { EXCLUDE_DYNAMIC } = RAPIER.QueryFilterFlags;
        const hit = this.world.castRayAndGetNormal(ray, 1000, true, EXCLUDE_DYNAMIC);
        if (hit && hit.normal.y > 0.5) {
            const nose = new Vector3(0, 0, 1).applyQuaternion(this.model.root.quaternion);
            this.#place(ray.pointAt(hit.timeOfImpact), nose, hit.normal);
        } else {
            this.restart();
        }
    }

    /**
     * Runs the steps that are due, and moves the models and the camera.
     *
     * @param {number} elapsedS
     * @param {(car: Car, dt: number) => Controls} drive
     */
    advance(elapsedS, drive) {
        const { car } = this;
        const frameS = Math.min(elapsedS, LONGEST_FRAME_S);
        for (this.#owedS += frameS; this.#owedS >= STEP_S; this.#owedS -= STEP_S) {
            car.step(drive(car, STEP_S));
            this.world.step();
            this.model.record();
            this.chase.step(STEP_S);
            this.#marks.step(car);
            this.#smoke.step(car, STEP_S);
        }
        if (car.body.translation().y < this.gym.facts.lost_below_m) {
            this.restart();
        }
        this.gym.poseProps();
        this.model.pose(this.#owedS / STEP_S);
        this.chase.aim(this.model.root.position);
        this.stage.adaptResolution(elapsedS);
    }

    draw() {
        this.#smoke.fit(this.stage.camera, this.stage.renderer.domElement.height);
        this.stage.draw(this.model.root.position, this.chase.scale);
    }

    /**
     * @param {RAPIER.Vector | number[]} position
     * @param {RAPIER.Vector | number[]} heading
     * @param {RAPIER.Vector} [normal]
     */
    #place(position, heading, normal) {
        this.car.place(position, { heading, normal });
        this.model.cut();
        this.chase.cut();
        this.#marks.cut();
    }
}
