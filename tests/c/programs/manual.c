// The program of docs/hosting-c.md.

#include "manual.inc"
