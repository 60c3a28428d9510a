/* What an OpenCL device can do. */
#ifndef PLAIT_GPU_OPENCL_FACTS_H
#define PLAIT_GPU_OPENCL_FACTS_H

#include "gpu/driver.h"

plait_status pl_opencl_describe(int ordinal, pl_device_facts *facts);
const char *pl_opencl_build_options(const pl_device_facts *facts);

#endif
