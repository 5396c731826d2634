#include <stdlib.h>
__attribute__((weak)) int kg_knob_epoch = 1;
#define KNOB(name, fallback)                     \
    (__extension__({                             \
        static double v_;                        \
        static int k_;                           \
        if (k_ != kg_knob_epoch) {               \
            const char *e_ = getenv("K_" #name); \
            v_ = e_ ? atof(e_) : (fallback);     \
            k_ = kg_knob_epoch;                  \
        }                                        \
        v_;                                      \
    }))
