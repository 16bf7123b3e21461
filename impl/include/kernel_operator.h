// The Ascend C vector API on the host. Define __NPU_ARCH__ and run kernels with <ulpgate/launch.h>.
#pragma once

#include "ascendc/arithmetic.h"
#include "ascendc/cast_compare.h"
#include "ascendc/clamp_trunc.h"
#include "ascendc/pipe.h"
#include "ascendc/sums.h"
#include "ascendc/system.h"
#include "ascendc/tensor.h"
#include "ascendc/unary.h"
#include "ascendc/welford.h"
