// Linked beside the scenario, this uses other.rs before `main` uses Wily.

#include <stdbool.h>
#include <stdlib.h>

bool other_survives_a_panic(void);

__attribute__((constructor)) static void use_the_other_library(void) {
    if (!other_survives_a_panic()) abort();
}
