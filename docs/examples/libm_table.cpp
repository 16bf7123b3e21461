// Sweeps all 2^32 inputs of three functions of this machine's C library.
#include <ulpgate/validation.h>

#include <cmath>
#include <cstdio>

int main() {
  const auto print = [](const char* name, float (*function)(float), const char* formula) {
    const auto cell = ulpgate::measure<float>(function, formula, {.depth = ulpgate::depth::full});
    std::printf("%s: %s\n", name, ulpgate::summary_of(cell).c_str());
  };
  print("expf", expf, "exp(x)");
  print("logf", logf, "log(x)");
  print("tanhf", tanhf, "tanh(x)");
}
