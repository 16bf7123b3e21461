// The SVG plots of the Markdown pages. They have a background of their own, so they read in either theme.
#include <fmt/format.h>

#include <cmath>

#include "validation/report/report.h"
#include "validation/report/text.h"
#include "validation/report/xml.h"
#include "validation/score/encoding.h"

namespace ulpgate {
namespace {

constexpr const char* ink = "#24292f";
constexpr const char* faint = "#d0d7de";
constexpr double floor_error = 0.25;  // The foot of a logarithmic axis.

std::string number(double value) { return fmt::format("{:.1f}", value); }

const char* colour_of(double error) { return error <= 0.5 ? "#2a7f62" : error <= 2 ? "#b58105" : "#c2410c"; }

class canvas {
 public:
  canvas(double width, double height)
      : root_(add_element(document_, "svg",
                          {{"xmlns", "http://www.w3.org/2000/svg"},
                           {"viewBox", fmt::format("0 0 {} {}", width, height)},
                           {"width", number(width)},
                           {"font-family", "sans-serif"},
                           {"font-size", "11"}})) {
    box(0, 0, width, height, "#ffffff");
  }

  void box(double x, double y, double width, double height, const char* fill) {
    add_element(
        root_, "rect",
        {{"x", number(x)}, {"y", number(y)}, {"width", number(width)}, {"height", number(height)}, {"fill", fill}});
  }
  pugi::xml_node label(double x, double y, const std::string& text, const char* anchor = "start") {
    return add_element(root_, "text", {{"x", number(x)}, {"y", number(y)}, {"text-anchor", anchor}, {"fill", ink}},
                       text);
  }
  void title(double x, double y, const std::string& text) {
    label(x, y, text).append_attribute("font-weight") = "bold";
  }
  std::string text() const { return xml_of(document_); }

 private:
  pugi::xml_document document_;
  pugi::xml_node root_;
};

// From 0 to 1.
double height_of(double error, double top) {
  return std::log2(std::clamp(error, floor_error, top) / floor_error) / std::log2(top / floor_error);
}

bool is_plotted(const cell& one) {
  return one.key.variant == "default" && one.can_be_exhaustive && !is_integer(one.result) && one.measured.max_ulp() > 0;
}

constexpr double panel_width = 130;
constexpr double panel_height = 80;

// The largest error of each binade of positive or negative inputs.
void draw_panel(canvas& plot, double left, double top, const cell& one, double largest) {
  const int bias = format_of(one.input_type(0)).max_exponent;
  const double step = panel_width / (2 * bias + 1);
  plot.title(left, top - 6, one.key.op + " " + one.key.dtype);
  plot.label(left + panel_width, top - 6, ulps(one.measured.max_ulp()), "end");
  plot.box(left, top, panel_width, panel_height, "#f6f8fa");
  for (const binade_run& run : binade_runs(one)) {
    const double height = std::max(1.0, panel_height * height_of(run.error, largest));
    plot.box(left + step * (run.first + bias), top + panel_height - height, step * (run.last - run.first + 1) + 0.3,
             height, colour_of(run.error));
  }
  plot.box(left, top + panel_height * (1 - height_of(1, largest)), panel_width, 0.6, ink);
  plot.label(left, top + panel_height + 13, fmt::format("2^{}", -bias));
  plot.label(left + panel_width / 2, top + panel_height + 13, "1", "middle");
  plot.label(left + panel_width, top + panel_height + 13, fmt::format("2^{}", bias + 1), "end");
}

}  // namespace

std::string magnitude_plot(const results& run, const std::string& arch) {
  std::vector<std::vector<const cell*>> rows;
  std::size_t columns = 0;
  for (const std::string& type : distinct(run, &cell_key::dtype)) {
    std::vector<const cell*> row;
    for (const cell& one : run.cells) {
      if (one.key.arch == arch && one.key.dtype == type && is_plotted(one)) row.push_back(&one);
    }
    columns = std::max(columns, row.size());
    if (!row.empty()) rows.push_back(row);
  }
  if (rows.empty()) return "";

  canvas plot(60 + (panel_width + 20) * static_cast<double>(std::max<std::size_t>(columns, 3)),
              34 + (panel_height + 50) * static_cast<double>(rows.size()));
  plot.label(10, 18, "Largest error in ULPs (logarithmic; the line is 1 ULP), by the magnitude of the input");
  double top = 52;
  for (const auto& row : rows) {
    double largest = 4;
    for (const cell* one : row) largest = std::max(largest, std::exp2(std::ceil(std::log2(one->measured.max_ulp()))));
    plot.label(50, top + 8, ulps(largest), "end");
    plot.label(50, top + panel_height, ulps(floor_error), "end");
    for (std::size_t at = 0; at < row.size(); ++at)
      draw_panel(plot, 56 + (panel_width + 20) * static_cast<double>(at), top, *row[at], largest);
    top += panel_height + 50;
  }
  return plot.text();
}

std::string overview_plot(const results& run) {
  std::vector<std::string> ops;
  std::vector<std::string> archs;
  double largest = 4;
  for (const cell& one : run.cells) {
    if (one.key.dtype != "f32" || !is_plotted(one)) continue;
    if (std::ranges::find(ops, one.key.op) == ops.end()) ops.push_back(one.key.op);
    if (std::ranges::find(archs, one.key.arch) == archs.end()) archs.push_back(one.key.arch);
    largest = std::max(largest, one.measured.max_ulp());
  }
  if (ops.empty()) return "";

  constexpr double line = 20;
  constexpr double longest_bar = 92;
  canvas plot(60 + (panel_width + 20) * static_cast<double>(std::max<std::size_t>(ops.size(), 3)),
              62 + line * static_cast<double>(archs.size()));
  plot.label(10, 18,
             fmt::format("Largest f32 error of the model in ULPs (logarithmic), {}",
                         run.depth == "full" ? "over all 2^32 inputs" : "over a sample of every binade"));
  for (std::size_t row = 0; row < archs.size(); ++row)
    plot.label(46, 66 + line * static_cast<double>(row), archs[row], "end");
  for (std::size_t column = 0; column < ops.size(); ++column) {
    const double left = 56 + (panel_width + 20) * static_cast<double>(column);
    plot.title(left, 44, ops[column]);
    plot.box(left, 52, 1, line * static_cast<double>(archs.size()), faint);
    for (std::size_t row = 0; row < archs.size(); ++row) {
      const cell* one = representative(run, ops[column], "f32", archs[row]);
      if (one == nullptr) continue;
      const double error = one->measured.max_ulp();
      const double top = 55 + line * static_cast<double>(row);
      plot.box(left, top, longest_bar * height_of(error, largest), 14, colour_of(error));
      plot.label(left + 5 + longest_bar * height_of(error, largest), top + 11, ulps(error));
    }
  }
  return plot.text();
}

}  // namespace ulpgate
