import wasm from "draco3dgltf/draco_decoder_gltf.wasm?url&inline";
import createDecoderModule from "draco3dgltf/draco_decoder_gltf_nodejs.js";
import {fromDataUri} from "./container.js";

/** A decoded mesh: its indices, and the first components of attributes by their Draco id. */
export interface DracoMesh {
  indices(): Uint32Array;
  attribute(id: number, width: number, isFloat: boolean): Float32Array;
}

/** Decodes a mesh, which lives in the decoder's memory only while `use` runs. */
export type WithDraco = <T>(bytes: Uint8Array, use: (mesh: DracoMesh) => T) => T;

export async function openDraco(): Promise<WithDraco> {
  const draco = await createDecoderModule({wasmBinary: fromDataUri(wasm)});

  /** Copies out the 32-bit words that `write` puts in the decoder's memory. */
  const collect = (
    words: number,
    write: (bytes: number, pointer: number) => void
  ): ArrayBufferLike => {
    const pointer = draco._malloc(4 * words);
    write(4 * words, pointer);
    const {buffer} = draco.HEAPU8.slice(pointer, pointer + 4 * words);
    draco._free(pointer);
    return buffer;
  };

  return (bytes, use) => {
    const [decoder, buffer, mesh] = [
      new draco.Decoder(),
      new draco.DecoderBuffer(),
      new draco.Mesh()
    ];
    try {
      buffer.Init(new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length), bytes.length);
      const status = decoder.DecodeBufferToMesh(buffer, mesh);
      if (!status.ok()) throw new Error(`the Draco data is damaged: ${status.error_msg()}`);
      return use({
        indices: () =>
          new Uint32Array(
            collect(3 * mesh.num_faces(), (...room) =>
              decoder.GetTrianglesUInt32Array(mesh, ...room)
            )
          ),
        attribute(id, width, isFloat) {
          const attribute = decoder.GetAttributeByUniqueId(mesh, id);
          const stored = attribute.num_components();
          if (!(attribute as {ptr?: number}).ptr || stored < width) {
            throw new Error(`the Draco data has no attribute ${id} of ${width} components`);
          }
          // Integers come out as they are, since the accessor says whether they are normalised.
          const type = isFloat ? draco.DT_FLOAT32 : draco.DT_INT32;
          const words = collect(stored * mesh.num_points(), (...room) =>
            decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, type, ...room)
          );
          const values = isFloat
            ? new Float32Array(words)
            : new Float32Array(new Int32Array(words));
          return stored === width ? values : values.filter((_, i) => i % stored < width);
        }
      });
    } finally {
      for (const object of [mesh, buffer, decoder]) draco.destroy(object);
    }
  };
}
