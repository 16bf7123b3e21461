// For a C++ reference of `ulpgate kernel`, which is a file with one function:
//
//   void reference(ulpgate::operator_call& call) {
//     const auto x = call.input("x");
//     call.output("y") = x / std::sqrt(x.square().mean() + call.attribute("epsilon"));
//   }
#pragma once

#include <cmath>
#include <stdexcept>

// Eigen's scalar code gives the same bits on every host, and its vector exp is wrong beyond about 708.
#define EIGEN_DONT_VECTORIZE
#define eigen_assert(condition) ((condition) ? void() : throw std::invalid_argument("Eigen requires " #condition))
#include <Eigen/Core>

#include "ulpgate/reference_data.h"

namespace ulpgate {

// A tensor is an array whose columns are its last axis, and whose rows are all the others.
class operator_call {
 public:
  using array = Eigen::Array<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  explicit operator_call(reference_data& data) : data_(data) {}

  Eigen::Map<const array> input(const std::string& name) const {
    const Eigen::Map<array> values = view(find(data_.inputs, name), &reference_tensor::values);
    return {values.data(), values.rows(), values.cols()};
  }
  // It must assign every output that has no other reference and is not --unscored.
  Eigen::Map<array> output(const std::string& name) {
    return view(find(data_.outputs, name), &reference_tensor::values);
  }
  // Optional, for results that can cancel: the size of what went into each, such as the sum of magnitudes.
  // Without it, the function is called again with its inputs slightly moved, to find that size.
  Eigen::Map<array> scale(const std::string& name) {
    return view(find(data_.outputs, name), &reference_tensor::scales);
  }

  const std::vector<std::int64_t>& input_shape(const std::string& name) const { return find(data_.inputs, name).shape; }
  double attribute(const std::string& name) const { return list_attribute(name).at(0); }
  const std::vector<double>& list_attribute(const std::string& name) const {
    return find(data_.attributes, name).values;
  }

 private:
  static reference_tensor& find(std::vector<reference_tensor>& tensors, const std::string& name) {
    std::string known;
    for (reference_tensor& tensor : tensors) {
      if (tensor.name == name) return tensor;
      known += " " + tensor.name;
    }
    throw std::invalid_argument("'" + name + "' is not among:" + known);
  }

  static Eigen::Map<array> view(reference_tensor& tensor, std::vector<double> reference_tensor::*part) {
    Eigen::Index count = 1;
    for (const std::int64_t extent : tensor.shape) count *= extent;
    (tensor.*part).resize(count, std::nan(""));
    const Eigen::Index columns = tensor.shape.empty() || count == 0 ? 1 : tensor.shape.back();
    return {(tensor.*part).data(), count / columns, columns};
  }

  reference_data& data_;
};

}  // namespace ulpgate

void reference(ulpgate::operator_call& call);
