/* Prints what reaches it: its argument, its file, the date, a typed line, a key, the tilt and the mouse. */
#include "board.h"

int main(int count, char **args) {
  int best = 0, typed = 0, mouse = open("/dev/input/mice", O_RDONLY);
  signed char packet[3];
  FILE *file = fopen("best.txt", "r");
  if (file) fscanf(file, "%d", &best);
  fputs("99", fopen("best.txt", "w"));
  printf("%s %d %ld\n", args[1], best, (long)time(NULL));
  open_board();
  start_accelerometer();
  scanf("%d", &typed);
  while (KEYS == 15) {}
  printf("%d %d %d\n", typed, KEYS, read_x());
  read(mouse, packet, 3);
  printf("%d %d\n", packet[1], packet[2]);
  return 0;
}
