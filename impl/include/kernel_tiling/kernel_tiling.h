// Kernels include this for the tiling structs of high-level functions. None of the modelled ones has any.
#pragma once

#include <cstdint>
