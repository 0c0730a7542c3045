#include "board.h"

/* It asks the I2C controller in every frame, and draws when there is no answer. That is no wait. */
int main(int count, char **args) {
  volatile int *gpu = MAP(BRIDGE), *i2c = MAP(I2C0);
  int frame;
  for (frame = 0; frame < 100; frame++) {
    if (count > 1) i2c[DATA_CMD] = 0x30;
    else if (i2c[RXFLR]) return 2;
    PUSH(gpu, 0, frame);
    usleep(17000);
  }
  return 0;
}
