/** The DesignWare controller that Cyclone V calls I2C0, from 0xFFC04000. */
export const Reg = {
  con: 0x00,
  tar: 0x04,
  dataCmd: 0x10,
  fsHcnt: 0x1c,
  fsLcnt: 0x20,
  intrMask: 0x30,
  rawIntrStat: 0x34,
  clrIntr: 0x40,
  enable: 0x6c,
  status: 0x70,
  rxflr: 0x78,
  txAbrtSource: 0x80,
  enableStatus: 0x9c,
  compType: 0xfc,
} as const;

export const Con = { master: 1 << 0, fast: 2 << 1, restartEnable: 1 << 5, slaveDisable: 1 << 6 } as const;
export const Command = { read: 1 << 8, stop: 1 << 9 } as const;
export const Interrupt = { txAbort: 1 << 6, stopDetected: 1 << 9 } as const;
export const Enable = { off: 0, on: 1 << 0, abort: 1 << 1 } as const;
export const Status = { masterActive: 1 << 5 } as const;
export const AbortSource = {
  addressNack: 1 << 0,
  dataNack: 1 << 3,
  masterDisabled: 1 << 11,
  arbitrationLost: 1 << 12,
} as const;

export const COMP_TYPE = 0x44570140;
export const FIFO_DEPTH = 64;
