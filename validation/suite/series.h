// A series of values that an op reduces to one statistic, and the tensors that carry it.
#pragma once

#include "reference/series.h"
#include "validation/suite/plan.h"

namespace ulpgate {

struct series {
  reference::groups data;  // Its means are values of the cell's input type.
  std::size_t lanes = 0;   // How many Welford lanes raw samples are dealt into.
  std::string note;
};

std::vector<host_tensor> tensors_of(const series& sample, dtype type);
series series_in(const std::vector<host_tensor>& tensors);

// Gives drawn values their counts, deviations or lanes.
using series_completion = std::function<void(series&, random_stream&)>;

struct series_op {
  reference::statistic statistic;
  std::vector<std::size_t> lengths;
  series_completion complete;
  std::vector<series> hazards;
};

// All but the kernel.
cell_plan series_plan(const architecture& arch, const std::string& name, const std::string& variant, dtype input,
                      dtype result, const series_op& op);

}  // namespace ulpgate
