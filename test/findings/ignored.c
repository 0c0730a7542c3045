#include "board.h"

void *rest(void *unused) { return 0; }

/* With an argument it has two threads, and is then watched in another way. */
int main(int count, char **args) {
  volatile int *gpu = MAP(BRIDGE);
  pthread_t thread;
  int block, was_full = gpu[WRFULL];
  PUSH(gpu, 0, 0);
  if (count > 1) pthread_create(&thread, 0, rest, 0);
  for (block = 0; block < 20; block++) PUSH(gpu, block << 4 | 2, 7);
  was_full = gpu[WRFULL];
  PUSH(gpu, 2, was_full);
  PUSH(gpu, 2, 7);
  return 0;
}
