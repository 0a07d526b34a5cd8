// Fetches the demo's files, with errors that name them.

import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/**
 * @template T
 * @param {string} path From the page.
 * @param {(response: Response) => Promise<T>} read
 */
export async function fetched(path, read) {
    try {
        const response = await fetch(path, { cache: "no-cache" });
        if (!response.ok) {
            throw new Error(`the server answers ${response.status}`);
        }
        return await read(response);
    } catch (error) {
        throw new Error(`${path}: ${error instanceof Error ? error.message : error}`, {
            cause: error,
        });
    }
}

/** @param {string} path */
export function fetchModel(path) {
    return fetched(path, async (response) => {
        const gltf = await new GLTFLoader().parseAsync(await response.arrayBuffer(), "");
        return gltf.scene;
    });
}
