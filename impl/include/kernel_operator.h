// The Ascend C vector API on the host. Define __NPU_ARCH__ and run kernels with <ulpgate/launch.h>.
#pragma once

#include "ascendc/arithmetic.h"
#include "ascendc/cast.h"
#include "ascendc/clamp.h"
#include "ascendc/compare_select.h"
#include "ascendc/data_copy.h"
#include "ascendc/math.h"
#include "ascendc/pipe.h"
#include "ascendc/rearranging.h"
#include "ascendc/reductions.h"
#include "ascendc/scalar.h"
#include "ascendc/synchronisation.h"
#include "ascendc/system.h"
#include "ascendc/tensor.h"
#include "ascendc/tensor_list.h"
#include "ascendc/unary.h"
#include "ascendc/welford.h"
