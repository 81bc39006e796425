/* What remarks and optimisation records share.  */
#ifndef AFFOPT_GCC_HOST_H
#define AFFOPT_GCC_HOST_H

#include "compat.h"

/* Climbs out of the inlined code of system headers.  */
location_t user_location (location_t location);

/* An optimisation record names files as the command line did, so
   affopt-report must be told where the compiler ran.  */
void record_working_directory ();

#endif
