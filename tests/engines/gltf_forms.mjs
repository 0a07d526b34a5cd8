// Writes one scene in each of glTF's forms, and prints what glTF-Transform reads back from each.
import { Document, NodeIO, Primitive, getBounds } from "@gltf-transform/core";
import {
  ALL_EXTENSIONS,
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
} from "@gltf-transform/extensions";
import * as functions from "@gltf-transform/functions";
import draco3d from "draco3dgltf";
import { MeshoptDecoder, MeshoptEncoder } from "meshoptimizer";

await Promise.all([MeshoptDecoder.ready, MeshoptEncoder.ready]);
const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies({
  "draco3d.decoder": await draco3d.createDecoderModule(),
  "draco3d.encoder": await draco3d.createEncoderModule(),
  "meshopt.decoder": MeshoptDecoder,
  "meshopt.encoder": MeshoptEncoder,
});

const SIDE = 12;
const turn = (degrees) => [0, Math.sin((degrees * Math.PI) / 360), 0, Math.cos((degrees * Math.PI) / 360)];
const accessor = (document, type, array) =>
  document.createAccessor().setType(type).setArray(array).setBuffer(document.getRoot().listBuffers()[0]);
const first = (document) => document.getRoot().listMeshes()[0].listPrimitives()[0];
const holder = (document) => document.getRoot().listNodes().find((node) => node.getMesh());

// A hill whose vertices are coloured by their place, under a node that is turned and mirrored.
function scene() {
  const document = new Document();
  document.createBuffer();
  const [positions, normals, colors, indices] = [[], [], [], []];
  for (let i = 0; i < SIDE; i++) {
    for (let j = 0; j < SIDE; j++) {
      positions.push(4 * i, 3 * Math.sin(i / 3) * Math.cos(j / 4), 3 * j + (i * i) / 20);
      normals.push(0, 0.8, 0.6);
      colors.push(i / SIDE, j / SIDE, 0.5);
      const at = i * SIDE + j;
      if (i && j) indices.push(at, at - 1, at - SIDE - 1, at, at - SIDE - 1, at - SIDE);
    }
  }
  const primitive = document
    .createPrimitive()
    .setAttribute("POSITION", accessor(document, "VEC3", new Float32Array(positions)))
    .setAttribute("NORMAL", accessor(document, "VEC3", new Float32Array(normals)))
    .setAttribute("COLOR_0", accessor(document, "VEC3", new Float32Array(colors)))
    .setIndices(accessor(document, "SCALAR", new Uint16Array(indices)))
    .setMaterial(document.createMaterial("Grass"));
  const hill = document.createNode("Hill").setMesh(document.createMesh().addPrimitive(primitive));
  const outer = document.createNode("Outer").setTranslation([100, 7, -40]).setRotation(turn(30));
  document.createScene().addChild(outer.setScale([-2, 2, 2]).addChild(hill.setTranslation([1, 2, 3])));
  return document;
}

function instanced(document, count) {
  const rows = (row) => new Float32Array(Array.from({ length: count }, (_, n) => row(n)).flat());
  const extension = document.createExtension(EXTMeshGPUInstancing).setRequired(true);
  const instances = extension
    .createInstancedMesh()
    .setAttribute("TRANSLATION", accessor(document, "VEC3", rows((n) => [9 * n, n % 3, -5 * n])))
    .setAttribute("ROTATION", accessor(document, "VEC4", rows((n) => turn(40 * n))))
    .setAttribute("SCALE", accessor(document, "VEC3", rows((n) => [1 + (n % 2), 1, n % 3 ? 1 : -1])));
  holder(document).setExtension(extension.extensionName, instances);
}

function drawnAs(document, mode, indices) {
  first(document).setMode(mode).setIndices(accessor(document, "SCALAR", new Uint16Array(indices)));
}

const FORMS = {
  plain: () => {},
  unindexed: (document) => document.transform(functions.unweld()),
  quantised: (document) => document.transform(functions.quantize()),
  draco: (document) => document.transform(functions.draco()),
  "draco-sequential": (document) => document.transform(functions.draco({ method: "sequential" })),
  meshopt: (document) => document.transform(functions.meshopt({ encoder: MeshoptEncoder, level: "medium" })),
  "meshopt-filtered": (document) => document.transform(functions.meshopt({ encoder: MeshoptEncoder })),
  "meshopt-floats": (document) => document.createExtension(EXTMeshoptCompression).setRequired(true),
  sparse: (document) => first(document).getAttribute("POSITION").setSparse(true),
  fan: (document) => drawnAs(document, Primitive.Mode.TRIANGLE_FAN, [0, 11, 47, 143, 135, 132]),
  strip: (document) => drawnAs(document, Primitive.Mode.TRIANGLE_STRIP, [0, 12, 1, 13, 2, 14, 3]),
  camera: (document) => holder(document).getParentNode().setCamera(document.createCamera()),
  instances: (document) => instanced(document, 5),
  "many-instances": (document) => instanced(document, 100),
  "meshopt-instances": (document) => {
    instanced(document, 5);
    return document.transform(functions.meshopt({ encoder: MeshoptEncoder }));
  },
};

const found = {};
for (const [name, change] of Object.entries(FORMS)) {
  for (const file of [`${name}.glb`, `${name}.gltf`]) {
    const document = scene();
    await change(document);
    await io.write(file, document);
    const read = await io.read(file);
    await read.transform(functions.uninstance());
    const meshes = read.getRoot().listNodes().map((node) => node.getMesh()).filter(Boolean);
    const counts = meshes.flatMap((mesh) => mesh.listPrimitives().map(functions.getGLPrimitiveCount));
    const triangles = counts.reduce((sum, count) => sum + count);
    found[file] = { ...getBounds(read.getRoot().listScenes()[0]), triangles };
  }
}
console.log(`\n${JSON.stringify(found)}`);
