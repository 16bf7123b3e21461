// What a user says about the verdict.
#pragma once

#include <memory>
#include <optional>
#include <string>

namespace ulpgate {

struct contract;

// All that is given must hold. With nothing, the command's default does.
struct criterion_options {
  std::optional<double> max_ulp;    // Of the scale, where there is one.
  std::optional<double> abs_error;  // An error of at most this passes, whatever it is in ULPs.
  std::string standard;
  std::optional<double> rtol;  // These two select the standard isclose.
  std::optional<double> atol;
  std::shared_ptr<const contract> by_contract;

  bool names_standard() const { return !standard.empty() || rtol || atol; }
  std::string text() const;  // As they are typed, each after a space.
};

}  // namespace ulpgate
