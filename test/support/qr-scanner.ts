import jsQR from 'jsqr';
import { PNG } from 'pngjs';

/** The text of the QR code in a PNG file, read by a library that shares no code with the one that makes them. */
export function scanQrCode(file: Buffer): string | undefined {
  const { data, width, height } = PNG.sync.read(file);
  return jsQR.default(new Uint8ClampedArray(data), width, height, { inversionAttempts: 'dontInvert' })?.data;
}
