#include "board.h"

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
volatile int *gpu;

void *paint(void *color) {
  int block;
  for (block = 0; block < 200; block++) {
    pthread_mutex_lock(&lock);
    send(gpu, block << 4 | 2, (int)color);
    pthread_mutex_unlock(&lock);
  }
  return 0;
}

int main(void) {
  pthread_t painter;
  gpu = MAP(BRIDGE);
  pthread_create(&painter, 0, paint, (void *)7);
  paint((void *)56);
  pthread_join(painter, 0);
  /* The other thread waits a long time for this mutex, and then gets it. */
  pthread_mutex_lock(&lock);
  pthread_create(&painter, 0, paint, (void *)7);
  sleep(1);
  pthread_mutex_unlock(&lock);
  pthread_join(painter, 0);
  return helps_itself(4) - shares_an_end(4) - shares_an_end(6);
}
