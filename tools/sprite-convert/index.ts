export { type Conversion, type ConvertOptions, convertFile } from './convert.js';
export { artPlugin, type ViteArtPlugin, viteArtPlugin } from './plugins.js';
export { nearestColor } from './quantise.js';
