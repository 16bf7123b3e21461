#include <ulpgate/reference.h>

void reference(ulpgate::operator_call& call) {
  const auto x = call.input("x");
  call.output("y") = x / std::sqrt(x.square().mean() + call.attribute("epsilon"));
}
