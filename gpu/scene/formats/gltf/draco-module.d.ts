// The decoder alone: the package's entry point would bring the encoder along.
declare module "draco3dgltf/draco_decoder_gltf_nodejs.js" {
  export {createDecoderModule as default} from "draco3dgltf";
}
