// Prints, as JSON, what Foxglove's indexed reader finds in an MCAP file.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { McapIndexedReader } from "@mcap/core";
import { decompress } from "fzstd";

const [path, startNs, endNs] = process.argv.slice(2).map((argument) => JSON.parse(argument));
const file = new Uint8Array(readFileSync(path));
const reader = await McapIndexedReader.Initialize({
    readable: {
        size: async () => BigInt(file.length),
        read: async (offset, size) => file.slice(Number(offset), Number(offset + size)),
    },
    decompressHandlers: { zstd: (packed) => decompress(packed) },
});

async function messages(options) {
    const found = [];
    for await (const message of reader.readMessages({ validateCrcs: true, ...options })) {
        const hash = createHash("sha256").update(message.data).digest("hex");
        found.push([reader.channelsById.get(message.channelId).topic, message.logTime, hash]);
    }
    return found;
}

const found = {
    statistics: reader.statistics,
    chunks: reader.chunkIndexes.length,
    schemas: reader.schemasById.size,
    channels: reader.channelsById.size,
    all: await messages({}),
    backwards: await messages({ reverse: true }),
    sought: await messages({
        topics: ["/car"],
        startTime: BigInt(startNs),
        endTime: BigInt(endNs),
    }),
};
console.log(
    JSON.stringify(found, (_, value) => {
        if (value instanceof Map) return Object.fromEntries(value);
        return typeof value === "bigint" ? Number(value) : value;
    }),
);
