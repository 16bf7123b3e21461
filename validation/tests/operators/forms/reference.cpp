// The variable FUNCTION of the environment picks the function, so that one build serves all.
#include <ulpgate/reference.h>

#include <cstdlib>

void reference(ulpgate::operator_call& call) {
  using array = ulpgate::operator_call::array;
  const auto x = call.input("x");
  const std::string function = std::getenv("FUNCTION");
  if (function == "sum") {
    call.output("y").reshaped() = x.rowwise().sum();
  } else if (function == "softmax") {
    const array powers = (x.colwise() - x.rowwise().maxCoeff()).exp();
    call.output("y") = powers.colwise() / powers.rowwise().sum();
  } else if (function == "layer_norm") {
    const array centred = x.colwise() - x.rowwise().mean();
    call.output("y") = centred.colwise() / (centred.square().rowwise().mean() + 1e-5).sqrt();
  } else {
    call.output("y") = (0.3 * x).rint();
  }
}
