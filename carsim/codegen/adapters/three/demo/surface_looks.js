// What tires leave on each kind of surface. Colours are sRGB, with an opacity.

/** @import { Wheel } from "../carsim/core.js" */
/** @import { Car } from "../carsim/rapier.js" */

/** @type {Record<string, { mark: number[], spray: number[], loose: number }>} */
const LOOKS = {
    asphalt: { mark: [0.05, 0.05, 0.07, 0.6], spray: [0.97, 0.95, 0.95, 0.4], loose: 0 },
    dirt: { mark: [0.33, 0.19, 0.11, 0.6], spray: [0.9, 0.7, 0.49, 0.45], loose: 0.35 },
    grass: { mark: [0.2, 0.26, 0.1, 0.55], spray: [0.6, 0.66, 0.38, 0.3], loose: 0.25 },
    sand: { mark: [0.6, 0.47, 0.28, 0.6], spray: [0.96, 0.86, 0.64, 0.5], loose: 0.5 },
    ice: { mark: [1, 1, 1, 0.6], spray: [0.92, 0.98, 1, 0.4], loose: 0 },
};
const FULL_SLIDE_MPS = 7;
const LEAST_SLIDE_MPS = 1;

/**
 * @param {Car} car
 * @param {Wheel} wheel
 */
export function lookUnder(car, wheel) {
    return LOOKS[car.surfaces[wheel.surface]?.like] ?? LOOKS.asphalt;
}

/**
 * How strongly a wheel marks the ground, from 0 to 1. On a loose surface, rolling is enough.
 *
 * @param {Car} car
 * @param {Wheel} wheel
 */
export function slideOf(car, wheel) {
    const sliding = (Math.abs(wheel.slipMps) - LEAST_SLIDE_MPS) / FULL_SLIDE_MPS;
    const rolling = lookUnder(car, wheel).loose * Math.min(car.state.speedMps / 15, 1);
    return wheel.contact ? Math.min(Math.max(sliding, rolling), 1) : 0;
}
