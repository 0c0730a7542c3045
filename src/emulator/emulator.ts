import { COUNTS_PER_G } from '../drivers/adxl345/registers.js';
import { DEAD_ZONE, FULL_TILT } from '../drivers/adxl345/tilt.js';
import { type Profile, type ProfileName, resolveProfile } from '../drivers/colenda/profile.js';
import { Adxl345Model } from './adxl345/adxl345-model.js';
import { BridgeModel } from './bridge.js';
import { TimedBus } from './bus.js';
import { DigitsModel } from './digits.js';
import { GpuModel } from './gpu/gpu-model.js';
import { I2cModel } from './hps/i2c-model.js';
import { I2cWires } from './hps/i2c-wires.js';
import { ResetManagerModel, SystemManagerModel } from './hps/managers.js';
import { KeysModel } from './keys.js';
import { UsbModel } from './usb.js';
import { VirtualClock } from './virtual-clock.js';

export interface EmulatorOptions {
  /** The bitstream. `lab` by default. */
  readonly profile?: ProfileName | Profile;
}

export type Region = 'bridge' | 'systemManager' | 'resetManager' | 'i2c0';

/** A whole DE1-SoC on virtual time, as after power-up. */
export class Emulator {
  readonly profile: Profile;
  readonly clock = new VirtualClock();
  readonly gpu: GpuModel;
  readonly keys = new KeysModel();
  readonly digits = new DigitsModel();
  readonly accelerometer = new Adxl345Model(this.clock);
  readonly i2c: I2cModel;
  readonly usb = new UsbModel();
  /** What drivers see. Every access takes virtual time. */
  readonly regions: Readonly<Record<Region, TimedBus>>;
  private lean = { x: 0, y: 0 };

  constructor({ profile = 'lab' }: EmulatorOptions = {}) {
    const { clock } = this;
    const systemManager = new SystemManagerModel();
    const resetManager = new ResetManagerModel();
    this.profile = resolveProfile(profile);
    this.gpu = new GpuModel(clock, this.profile);
    this.i2c = new I2cModel(clock, new I2cWires(this.accelerometer, systemManager), resetManager);
    this.regions = {
      bridge: new TimedBus(new BridgeModel(this.profile, this.gpu, this.keys, this.digits), clock),
      systemManager: new TimedBus(systemManager, clock),
      resetManager: new TimedBus(resetManager, clock),
      i2c0: new TimedBus(this.i2c, clock),
    };
  }

  /** As `setTilt` left it. */
  get tilt(): { readonly x: number; readonly y: number } {
    return this.lean;
  }

  /**
   * Leans the board so far that a game reads these values, from -1 to 1. Right and down are positive. A live player
   * moved at some time during the last frame, so `backdated` lets the chip have sampled that already.
   */
  setTilt(x: number, y: number, { backdated = false } = {}): void {
    this.lean = { x: clampLean(x), y: clampLean(y) };
    const right = gravityAlong(this.lean.x);
    const down = gravityAlong(this.lean.y);
    const force = { x: right, y: -down, z: Math.sqrt(1 - right ** 2 - down ** 2) };
    if (backdated) this.accelerometer.backdate(force);
    else this.accelerometer.acceleration = force;
  }
}

function clampLean(lean: number): number {
  return Math.max(-1, Math.min(1, lean)) || 0;
}

function gravityAlong(lean: number): number {
  return (Math.sign(lean) * DEAD_ZONE + lean * (FULL_TILT - DEAD_ZONE)) / COUNTS_PER_G;
}
