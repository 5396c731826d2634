#include <stdlib.h>
#define KNOB(name, fallback)                     \
    (__extension__({                             \
        static double v_;                        \
        static int k_;                           \
        if (!k_) {                               \
            const char *e_ = getenv("K_" #name); \
            v_ = e_ ? atof(e_) : (fallback);     \
            k_ = 1;                              \
        }                                        \
        v_;                                      \
    }))
