#include "board.h"

volatile int *gpu;

void *paint(void *unused) {
  usleep(1000);
  PUSH(gpu, 0, 7);
  return 0;
}

/* Like most games, it draws alone before it starts its threads. */
int main(void) {
  pthread_t painter;
  gpu = MAP(BRIDGE);
  PUSH(gpu, 0, 0);
  pthread_create(&painter, 0, paint, 0);
  gpu[DATA_A] = 2;
  usleep(2000);
  gpu[DATA_B] = 56;
  gpu[WRREG] = 1; /* here */
  return 0;
}
