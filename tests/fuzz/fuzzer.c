/* libFuzzer's way in. The variable DECODER names the one to feed. */
#include "api/scope.h"
#include "tests/fuzz/decoders.h"

#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *decoder;
    if (!decoder) {
        kg_scopes_init();
        decoder = getenv("DECODER");
    }
    (void)feed_decoder(decoder ? decoder : "spec", (const char *)bytes, size);
    return 0;
}
