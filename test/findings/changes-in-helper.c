#include "board.h"

int main(void) { return trusts_helper(2) - 2; }
