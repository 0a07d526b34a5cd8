// Vite imports a file as text, if its name ends so.
declare module "*?raw" {
    const text: string;
    export default text;
}

// The types of three.js name it, and those of TypeScript 5 lack it.
type GPUCanvasContext = unknown;
