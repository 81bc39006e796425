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
