/* A project's compiler also reads files that are neither C nor C++. */
#ifndef __ASSEMBLER__
#include "probes.h"
#endif
