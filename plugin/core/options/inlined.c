/* Inlined code keeps the restrictions of the function, and of the unit, that it came from. */
#include "affopt/host.h"

bool ao_enabled_at(const struct ao_options *options, enum ao_transformation transformation,
                   ao_location location)
{
    struct ao_options inlined;
    for (int depth = 0; ao_host_inlined_options(location, depth, &inlined); depth++)
        if (!ao_enabled(&inlined, transformation))
            return false;
    return ao_enabled(options, transformation);
}

uint64_t ao_stack_limit_at(const struct ao_options *options, ao_location location)
{
    uint64_t limit = options->stack_limit;
    struct ao_options inlined;
    for (int depth = 0; ao_host_inlined_options(location, depth, &inlined); depth++) {
        limit = inlined.stack_limit < limit ? inlined.stack_limit : limit;
        limit = inlined.frame_limit < limit ? inlined.frame_limit : limit;
    }
    return limit;
}
